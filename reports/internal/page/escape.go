package page

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	eastasian "golang.org/x/text/width"
)

// Visible spells out, as Go would, whatever could break a line, steer a
// terminal or reorder the text around it.
func Visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case unicode.IsGraphic(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
		text = text[size:]
	}
	return out.String()
}

// Spreadsheet returns text as a CSV cell that no spreadsheet takes for a formula.
func Spreadsheet(text string) string {
	text = Visible(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}

// escapeMarkdown escapes no more than it must, since people read Markdown raw too.
func escapeMarkdown(text string) string {
	var out strings.Builder
	runes := []rune(strings.TrimLeft(text, " "))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	onlyDigits := true // so far: "1." would start a list
	for i, r := range runes {
		endsMarker := i+1 == len(runes) || runes[i+1] == ' '
		switch {
		case r == '@' && !inWord(i-1):
			// A backslash does not stop a code host from notifying the user of that name.
			out.WriteString("@&#8203;")
			continue
		case strings.ContainsRune("\\`*[]<>|&~$#", r),
			r == '_' && !(inWord(i-1) && inWord(i+1)),
			i == 0 && (r == '-' || r == '+' || r == '=') && !inWord(1),
			i > 0 && onlyDigits && (r == '.' || r == ')') && endsMarker:
			out.WriteByte('\\')
		}
		onlyDigits = onlyDigits && unicode.IsDigit(r)
		out.WriteRune(r)
	}
	return out.String()
}

// width is the number of terminal columns that text takes.
func width(text string) int {
	columns := 0
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf:
			columns++
		case unicode.In(r, unicode.Mn, unicode.Me):
		case isWide(r):
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

func isWide(r rune) bool {
	kind := eastasian.LookupRune(r).Kind()
	return kind == eastasian.EastAsianWide || kind == eastasian.EastAsianFullwidth
}
