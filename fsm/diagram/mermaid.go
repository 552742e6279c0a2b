package diagram

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mermaid returns the diagram as a stateDiagram-v2, without a Markdown fence.
// The text holds no backtick and no source positions.
func (d *Diagram) Mermaid() string {
	w := &mermaidWriter{}
	w.WriteString("stateDiagram-v2\n")
	if len(d.pictures) == 1 {
		w.picture(d.pictures[0], 1)
	} else {
		for i, p := range d.pictures {
			w.idPrefix = fmt.Sprintf("p%d_", i)
			w.line(1, `state "%s" as p%d {`, mermaidText(p.title), i)
			w.picture(p, 2)
			w.line(1, "}")
		}
	}
	for _, class := range w.classes.keys {
		w.line(1, "classDef %s %s", class.name, class.style)
		w.line(1, "class %s %s", strings.Join(w.classes.values[class], ","), class.name)
	}
	return w.String()
}

type mermaidWriter struct {
	strings.Builder
	idPrefix string
	classes  ordered[mermaidClass, string]
}

type mermaidClass struct{ name, style string }

func (w *mermaidWriter) line(depth int, format string, arguments ...any) {
	w.WriteString(strings.Repeat("    ", depth))
	fmt.Fprintf(w, format+"\n", arguments...)
}

func (w *mermaidWriter) id(b *box) string { return w.idPrefix + b.ID }

func (w *mermaidWriter) picture(p *picture, depth int) {
	inside := p.substates()
	w.boxes(inside, nil, depth)
	for _, b := range p.boxes {
		if b.initial {
			w.line(depth, "[*] --> %s", w.id(b))
		}
	}
	// Mermaid draws only the last of a state's loops, so they share one arrow.
	var loops ordered[*box, line]
	for _, a := range p.arrows {
		if a.from == a.to {
			loops.add(a.from, a.rows...)
		} else {
			w.arrow(depth, a.from, a.to, a.rows)
		}
	}
	for _, b := range loops.keys {
		w.arrow(depth, b, b, loops.values[b])
	}
	w.legend(p, depth)
}

func (w *mermaidWriter) arrow(depth int, from, to *box, rows []line) {
	if len(rows) == 0 {
		w.line(depth, "%s --> %s", w.id(from), w.id(to))
	} else {
		w.line(depth, "%s --> %s : %s", w.id(from), w.id(to), mermaidLines(rows))
	}
}

// boxes puts a superstate into a frame with its substates. Were it the frame
// itself, Mermaid would garble the arrows between it and them.
func (w *mermaidWriter) boxes(inside map[*box][]*box, parent *box, depth int) {
	for _, b := range inside[parent] {
		if len(inside[b]) == 0 {
			w.box(b, depth)
			continue
		}
		w.line(depth, `state "%s" as in_%s {`, mermaidText(b.frameTitle()), w.id(b))
		w.box(b, depth+1)
		w.boxes(inside, b, depth+1)
		w.line(depth, "}")
	}
}

func (w *mermaidWriter) box(b *box, depth int) {
	name := make([]string, len(b.heading))
	for i, text := range b.heading {
		name[i] = mermaidText(text)
	}
	heading := strings.Join(name, "<br>")
	if b.final {
		heading += " " + mermaidFinalSign
	}
	w.line(depth, `state "%s" as %s`, heading, w.id(b))
	if len(b.rows) > 0 {
		w.line(depth, "%s : %s", w.id(b), mermaidLines(b.rows))
	}
	if class, has := mermaidClassOf(b); has {
		w.classes.add(class, w.id(b))
	}
}

// Mermaid has no double border, and its own end mark would cost an arrow for each final state.
const mermaidFinalSign = "◉"

func mermaidClassOf(b *box) (class mermaidClass, has bool) {
	if b.kind == groupBox {
		return mermaidClass{"several", "fill:none,stroke-dasharray:4 3"}, true
	}
	name, has := map[ink]string{defectInk: "defect", addedInk: "added", removedInk: "removed", changedInk: "changed"}[b.ink]
	look := b.ink.look()
	style := fmt.Sprintf("fill:%s,stroke:%s,color:%s,stroke-width:2px", look.fill, look.line, look.text)
	if look.dashed {
		style += ",stroke-dasharray:4 3"
	}
	return mermaidClass{name, style}, has
}

// legend writes a box like a state's: Mermaid would wrap the lines of a note.
func (w *mermaidWriter) legend(p *picture, depth int) {
	rows := []line{{{text: p.subtitle}}}
	for _, entry := range p.legend {
		switch entry.sign.text {
		case finalSign:
			entry.sign.text = mermaidFinalSign
		case hubSign:
			continue // Mermaid cannot colour an arrow
		}
		for text := range strings.SplitSeq(entry.sign.text+" · "+entry.meaning, "\n") {
			rows = append(rows, line{{text: text}})
		}
	}
	id := w.idPrefix + "legend"
	w.line(depth, `state "%s" as %s`, mermaidText(p.title), id)
	w.line(depth, "%s : %s", id, mermaidLines(rows))
	w.classes.add(mermaidClass{"aside", "fill:none,stroke:#999,stroke-width:1px"}, id)
}

func mermaidLines(rows []line) string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = mermaidText(row.String())
	}
	return strings.Join(texts, "<br>")
}

// mermaidText writes as an entity whatever Mermaid, or the Markdown and HTML
// that it takes labels for, could read as syntax.
func mermaidText(text string) string {
	var out strings.Builder
	for offset, char := range text {
		before, after := text[:offset], text[offset+utf8.RuneLen(char):]
		if isMermaidText(before, char, after) {
			out.WriteRune(char)
		} else {
			fmt.Fprintf(&out, "#%d;", char)
		}
	}
	return out.String()
}

func isMermaidText(before string, char rune, after string) bool {
	const keyword = "direction" // with a space after it, it makes any line a statement
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case char == ' ':
		return before != "" && previous != ' ' && !strings.EqualFold(before[max(0, len(before)-len(keyword)):], keyword)
	case char == '_' || char == '-':
		return isASCIIAlphanumeric(previous) && isASCIIAlphanumeric(next)
	case char == '.':
		return unicode.IsLetter(previous) && !strings.HasSuffix(before, "www")
	case char == ')':
		return !unicode.IsDigit(previous)
	case char >= utf8.RuneSelf:
		return !unicode.IsSpace(char) && char != 'ﬂ' && char != '¶' // Mermaid hides its entities behind these two
	}
	return isASCIIAlphanumeric(char) || strings.ContainsRune(",(/?", char)
}
