package inferred

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/inferred/code"
)

// A naming says how strongly a variable's names suggest that it holds a state.
type naming int

const (
	unnamed naming = iota
	namedProgress
	namedState
)

var (
	stateWords    = []string{"state", "phase", "stage", "lifecycle", "fsm"}
	progressWords = []string{"status", "step", "role"}
)

func namingOf(v *types.Var, owner *types.TypeName) naming {
	strength := wordNaming(v.Name())
	if name := code.TypeName(cmp.Or(code.Element(v.Type()), v.Type())); name != nil {
		strength = max(strength, wordNaming(name.Name()))
	}
	// The one value in a box that is named for it: type atomicState struct{ v int32 }.
	if owner != nil && slices.Contains([]string{"v", "val", "value", "cur", "curr", "current", "s", "st"}, strings.ToLower(v.Name())) {
		strength = max(strength, wordNaming(strings.TrimSuffix(owner.Name(), "Machine")))
	}
	return strength
}

// wordNaming judges a name by its last word: a stateCount or statusCode is no state.
func wordNaming(name string) naming {
	words := code.Words(name)
	for len(words) > 1 && slices.Contains([]string{"type", "t", "enum", "value", "val", "atomic", "box", "id"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return unnamed
	}
	switch last := words[len(words)-1]; {
	case slices.Contains(stateWords, last), strings.HasSuffix(last, "state"):
		return namedState
	case slices.Contains(progressWords, last), strings.HasSuffix(last, "status"):
		return namedProgress
	}
	return unnamed
}
