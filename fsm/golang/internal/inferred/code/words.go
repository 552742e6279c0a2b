package code

import (
	"go/types"
	"slices"

	"github.com/fsmaudit/fsmaudit/internal/words"
)

// HasWord reports whether an identifier has one of the words.
func HasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(words.Lower(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// StartsWithWord reports whether an identifier's first word is one of the words.
func StartsWithWord(name string, wanted ...string) bool {
	own := words.Lower(name)
	return len(own) > 0 && slices.Contains(wanted, own[0])
}

// IsSentinel reports whether a constant is named as one that counts or bounds its enum, or stands for no value.
func IsSentinel(c *types.Const) bool {
	return HasWord(c.Name(), "num", "min", "max", "count", "sentinel", "unknown", "unspecified", "undefined", "invalid")
}
