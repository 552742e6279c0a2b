package diagram

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A shortener drops the prefix that a set of names share.
type shortener struct{ prefix string }

// newShortener finds the longest run of whole words that starts all names, or
// all but a few (INTERNAL_ERROR among twenty JOB_ events), and whose loss
// leaves the names distinct.
func newShortener(names []string) shortener {
	starts := countStarts(names)
	needed := max(2, len(names)-len(names)/5)
	var best shortener
	for _, name := range names {
		for _, end := range wordBreaks(name) {
			prefix := name[:end]
			if end <= max(1, len(best.prefix)) || starts[prefix] < needed {
				continue
			}
			delete(starts, prefix)
			if candidate := (shortener{prefix}); candidate.keepsApart(names) {
				best = candidate
			}
		}
	}
	return best
}

func (s shortener) keepsApart(names []string) bool {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		short := s.short(name)
		if seen[short] {
			return false
		}
		seen[short] = true
	}
	return true
}

func (s shortener) short(name string) string {
	if rest, found := strings.CutPrefix(name, s.prefix); found && s.prefix != "" && rest != "" {
		last, _ := utf8.DecodeLastRuneInString(s.prefix)
		if first, _ := utf8.DecodeRuneInString(rest); startsWord(last, first) {
			return rest
		}
	}
	return name
}

// show returns the name as a diagram prints it.
func (s shortener) show(name string) string { return printable(s.short(name), longestName) }

// countStarts counts the names that start with each run of whole words.
func countStarts(names []string) map[string]int {
	starts := map[string]int{}
	for _, name := range names {
		for _, end := range wordBreaks(name) {
			starts[name[:end]]++
		}
	}
	return starts
}

// wordBreaks returns the offsets at which the words of a name start, but for the first.
func wordBreaks(name string) []int {
	var breaks []int
	var previous rune
	for offset, char := range name[:min(len(name), longestNote)] {
		if offset > 0 && startsWord(previous, char) {
			breaks = append(breaks, offset)
		}
		previous = char
	}
	return breaks
}

func startsWord(previous, char rune) bool {
	const separators = "_-.:/ "
	if strings.ContainsRune(separators, previous) {
		return !strings.ContainsRune(separators, char)
	}
	return unicode.IsLower(previous) && (unicode.IsUpper(char) || unicode.IsDigit(char))
}

// wrapName breaks a long name between its words, into lines of similar length.
func wrapName(name string, widest int) []string {
	length := utf8.RuneCountInString(name)
	if length <= widest {
		return []string{name}
	}
	goal := len(name) / ((length + widest - 1) / widest)
	best := 0
	for _, offset := range wordBreaks(name) {
		if best == 0 || distance(offset, goal) < distance(best, goal) {
			best = offset
		}
	}
	if best == 0 {
		return []string{name}
	}
	return append([]string{name[:best]}, wrapName(name[best:], widest)...)
}

// wrapList joins items with commas, into lines of about the given width.
func wrapList(items []string, width int) []string {
	items = slices.Clone(items)
	for i := range len(items) - 1 {
		items[i] += ","
	}
	return wrapWords(items, width)
}

func wrapWords(words []string, width int) []string {
	var lines []string
	for _, item := range words {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(item) < width {
			lines[last] += " " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

// widestHeading is the length, in characters, past which the name in a box is wrapped.
const widestHeading = 26

// Past these lengths, in characters, a text ends in an ellipsis.
const (
	longestName  = 120
	longestGuard = 90
	longestNote  = 200
)

// printable spells out what no font shows, such as a newline or a stray
// byte, so that every writer can take the text for one line.
func printable(text string, longest int) string {
	if text == "" {
		return `""`
	}
	var out strings.Builder
	for count := 0; text != ""; count++ {
		char, size := utf8.DecodeRuneInString(text)
		if count == longest-1 && size < len(text) {
			return out.String() + "…"
		}
		if unicode.IsGraphic(char) && (char != utf8.RuneError || size > 1) {
			out.WriteRune(char)
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return out.String()
}

func isASCIIAlphanumeric(char rune) bool {
	return char < utf8.RuneSelf && (unicode.IsLetter(char) || unicode.IsDigit(char))
}
