package syntax

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits an identifier into lower-case words: "maxHTTPRetries_2" gives max, http, retries.
func Words(identifier string) []string {
	var words []string
	runes := []rune(identifier)
	start := 0
	cut := func(end, next int) {
		if end > start {
			words = append(words, strings.ToLower(string(runes[start:end])))
		}
		start = next
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r):
			cut(i, i+1)
		case i > start && unicode.IsUpper(r):
			endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if !unicode.IsUpper(runes[i-1]) || endsAcronym {
				cut(i, i)
			}
		}
	}
	cut(len(runes), 0)
	return words
}

// A Lexicon is a set of lower-case words.
type Lexicon map[string]bool

// NewLexicon returns the set of the words in a space-separated list.
func NewLexicon(words string) Lexicon {
	lexicon := Lexicon{}
	for word := range strings.FieldsSeq(words) {
		lexicon[word] = true
	}
	return lexicon
}

// In reports whether any word of an identifier is in the lexicon.
func (l Lexicon) In(identifier string) bool {
	return slices.ContainsFunc(Words(identifier), func(word string) bool { return l[word] })
}

// Starts reports whether the first word of an identifier is in the lexicon.
func (l Lexicon) Starts(identifier string) bool {
	words := Words(identifier)
	return len(words) > 0 && l[words[0]]
}

// Ends reports whether the last word of an identifier is in the lexicon.
func (l Lexicon) Ends(identifier string) bool {
	words := Words(identifier)
	return len(words) > 0 && l[words[len(words)-1]]
}
