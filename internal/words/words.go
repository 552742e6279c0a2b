// Package words reads identifiers as the words that they are made of.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the words of an identifier: "newFSMState" is new, FSM, State.
func Split(identifier string) []string {
	return split(identifier, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Lower returns the words of an identifier in lower case and without digits:
// "maxHTTPRetries_2" is max, http, retries.
func Lower(identifier string) []string {
	words := split(identifier, func(r rune) bool { return !unicode.IsLetter(r) })
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func split(identifier string, isSeparator func(rune) bool) []string {
	var words []string
	for _, part := range strings.FieldsFunc(identifier, isSeparator) {
		letters, start := []rune(part), 0
		for i := 1; i < len(letters); i++ {
			endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || endsAcronym) {
				words, start = append(words, string(letters[start:i])), i
			}
		}
		words = append(words, string(letters[start:]))
	}
	return words
}

// A Set is a vocabulary. It ignores case, plurals and trailing digits.
type Set map[string]bool

// NewSet returns the set of the lower-case words in a space-separated list.
func NewSet(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// Has reports whether the set holds a word.
func (s Set) Has(word string) bool {
	word = strings.TrimRight(strings.ToLower(word), "0123456789")
	return s[word] || s[strings.TrimSuffix(word, "s")] || s[strings.TrimSuffix(word, "es")]
}

// In reports whether any word of the identifier is in the set.
func (s Set) In(identifier string) bool { return slices.ContainsFunc(Split(identifier), s.Has) }

// Starts reports whether the identifier's first word is in the set.
func (s Set) Starts(identifier string) bool {
	words := Split(identifier)
	return len(words) > 0 && s.Has(words[0])
}

// Ends reports whether the identifier's last word is in the set.
func (s Set) Ends(identifier string) bool {
	words := Split(identifier)
	return len(words) > 0 && s.Has(words[len(words)-1])
}

// Trim removes the set's words from both ends of an identifier and capitalises the rest.
func (s Set) Trim(identifier string) string {
	words := Split(identifier)
	for len(words) > 0 && s.Has(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && s.Has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for i, word := range words {
		words[i] = Capitalise(word)
	}
	return strings.Join(words, "")
}

// Capitalise makes the first letter upper case.
func Capitalise(word string) string {
	if word == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// Unqualified returns what follows the last dot: "a/b.T" is "T".
func Unqualified(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
