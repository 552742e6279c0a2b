package diagram

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/emicklei/dot"
	"golang.org/x/text/width"
)

func dotBoxLabel(b *box) dot.HTML {
	lines := make([]string, len(b.heading))
	for i, text := range b.heading {
		lines[i] = dotText(text)
	}
	heading := strings.Join(lines, "<BR/>")
	if b.kind == groupBox {
		heading = dotColoured("<I>"+heading+"</I>", lineColour)
	} else {
		heading = dotSized(dotColoured("<B>"+heading+"</B>", b.ink.look().text), headingSize)
	}
	if len(b.rows) == 0 {
		return dot.HTML(heading)
	}
	return dotTable(1, "<TD>"+heading+"</TD>", dotCell(b.rows))
}

func dotFrameLabel(b *box) dot.HTML {
	return dot.HTML(dotLine(line{{b.frameTitle(), quietInk}}))
}

// dotArrowLabel pads the text, to keep it off the lines.
func dotArrowLabel(a *arrow) dot.HTML { return dotTable(3, dotCell(a.rows)) }

// dotCaption sets the title over the legend, whose short entries go two to a row.
func dotCaption(p *picture) dot.HTML {
	const longestShort = 44
	title := dotSized("<B>"+dotText(p.title)+"</B>", headingSize+2)
	rows := []string{
		`<TD COLSPAN="4" ALIGN="LEFT" VALIGN="BOTTOM" HEIGHT="36">` + title + `</TD>`,
		`<TD COLSPAN="4" ALIGN="LEFT" VALIGN="TOP" HEIGHT="22">` + dotLine(line{{p.subtitle, quietInk}}) + `</TD>`,
	}
	rowIsOpen := false
	for _, entry := range p.legend {
		short, columns := len(entry.meaning) <= longestShort, 1
		if !short {
			columns = 3
		}
		sign := dotColoured(dotText(entry.sign.text+"  "), entry.sign.ink.look().text)
		meaning := strings.ReplaceAll(dotLine(line{{entry.meaning + "      ", quietInk}}), "\n", "<BR/>")
		cells := fmt.Sprintf(`<TD ALIGN="LEFT" VALIGN="TOP">%s</TD><TD ALIGN="LEFT" BALIGN="LEFT" COLSPAN="%d">%s</TD>`, sign, columns, meaning)
		if rowIsOpen && short {
			rows[len(rows)-1] += cells
		} else {
			rows = append(rows, cells)
		}
		rowIsOpen = short && !rowIsOpen
	}
	return dotTable(1, rows...)
}

// dotTable needs text in every row: one of empty cells crashes the embedded Graphviz.
func dotTable(padding int, rows ...string) dot.HTML {
	return dot.HTML(fmt.Sprintf(`<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="%d"><TR>%s</TR></TABLE>`, padding, strings.Join(rows, "</TR><TR>")))
}

func dotCell(rows []line) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = dotLine(row)
	}
	return `<TD BALIGN="LEFT">` + strings.Join(lines, "<BR/>") + "</TD>"
}

func dotLine(l line) string {
	var out strings.Builder
	for i, s := range l {
		if i < len(l)-1 {
			s.text += " "
		}
		markup := dotText(s.text)
		if s.ink == guardInk {
			markup = "<I>" + markup + "</I>"
		}
		out.WriteString(dotColoured(markup, s.ink.look().text))
	}
	return out.String()
}

func dotColoured(markup, colour string) string {
	if colour == textColour {
		return markup
	}
	return fmt.Sprintf(`<FONT COLOR="%s">%s</FONT>`, colour, markup)
}

func dotSized(markup string, size int) string {
	return fmt.Sprintf(`<FONT POINT-SIZE="%d">%s</FONT>`, size, markup)
}

// dotText escapes text for an HTML-like label. The embedded Graphviz takes
// each byte beyond ASCII to be as wide as a space, so wider letters get spaces to make up.
func dotText(text string) string {
	sixths := 0
	for _, char := range text {
		if kind := width.LookupRune(char).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			sixths += 4
		} else if utf8.RuneLen(char) == 2 {
			sixths += 2
		}
	}
	return dotTextEscaper.Replace(text) + strings.Repeat(" ", (sixths+5)/6)
}

// Graphviz expands \N and its like in labels too, and old versions choke on a bare "]".
var dotTextEscaper = strings.NewReplacer(`\`, `\\`, `"`, "&quot;", "&", "&amp;", "<", "&lt;", ">", "&gt;", "]", "&#93;")
