package code

import (
	"go/types"
	"slices"
	"strings"
	"unicode"
)

// Words splits an identifier into lower-case words: "TCPConn_state2" has tcp, conn and state.
func Words(name string) []string {
	var words []string
	runes := []rune(name)
	start := 0
	cut := func(end, next int) {
		if start < end {
			words = append(words, strings.ToLower(string(runes[start:end])))
		}
		start = next
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r):
			cut(i, i+1)
		case i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])):
			cut(i, i)
		}
	}
	cut(len(runes), len(runes))
	return words
}

// HasWord reports whether an identifier has one of the words.
func HasWord(name string, words ...string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(words, word) })
}

// StartsWithWord reports whether an identifier's first word is one of the words.
func StartsWithWord(name string, words ...string) bool {
	own := Words(name)
	return len(own) > 0 && slices.Contains(words, own[0])
}

// IsSentinel reports whether a constant is named as one that counts or bounds its enum, or stands for no value.
func IsSentinel(c *types.Const) bool {
	return HasWord(c.Name(), "num", "min", "max", "count", "sentinel", "unknown", "unspecified", "undefined", "invalid")
}
