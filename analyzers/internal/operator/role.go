package operator

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/syntax"
)

// A Role is what a method's name says that it is for.
type Role int

const (
	Other        Role = iota
	WindowHook        // BeginWindow, OnWindowEnd
	PropertyHook      // SetProperty, ApplyChange
	DataCallback      // Process, OnTuple
	Snapshot          // Snapshot, SaveState
	Restore           // Restore, LoadState
)

var (
	boundaryWords = syntax.NewLexicon("begin end start started finish ended boundary")
	propertyNouns = syntax.NewLexicon("property properties prop props")
	changeNouns   = syntax.NewLexicon("change changes setting settings")
	changeVerbs   = syntax.NewLexicon("set apply on update change")
	dataVerbs     = syntax.NewLexicon("process consume ingest")
	dataNouns     = syntax.NewLexicon("tuple tuples record records element elements data message event item row input")
	dataPrefixes  = syntax.NewLexicon("on handle receive accept")
	snapshotVerbs = syntax.NewLexicon("snapshot checkpoint save")
	restoreVerbs  = syntax.NewLexicon("restore recover load")
	stateNouns    = syntax.NewLexicon("state snapshot checkpoint from")
)

// IsWindowHook reports whether a method is named as one that runs at a window's boundary.
func IsWindowHook(fn *types.Func) bool {
	if !strings.Contains(fn.Name(), "indow") || fn.Signature().Recv() == nil {
		return false
	}
	words := syntax.Words(fn.Name())
	if words[0] == "on" || words[0] == "at" {
		words = words[1:]
	}
	return len(words) == 2 && slices.Contains(words, "window") && (boundaryWords[words[0]] || boundaryWords[words[1]])
}

// firstTypeName returns the name of the type of a function's first parameter, or "".
func firstTypeName(fn *types.Func) string {
	if name := syntax.TypeName(fn.Signature().Params().At(0).Type()); name != nil {
		return name.Name()
	}
	return ""
}

// RoleOf returns the role of an operator's method.
func RoleOf(fn *types.Func) Role {
	name, words := fn.Name(), syntax.Words(fn.Name())
	takesInput := fn.Signature().Params().Len() > 0
	aboutState := len(words) > 0 && !slices.ContainsFunc(words[1:], func(word string) bool { return !stateNouns[word] })
	switch {
	case len(words) == 0:
		return Other
	case IsWindowHook(fn):
		return WindowHook
	case takesInput && (changeVerbs[words[0]] && propertyNouns.In(name) || words[0] == "apply" && changeNouns.In(name+" "+firstTypeName(fn))):
		return PropertyHook
	case takesInput && (dataVerbs[words[0]] && (len(words) == 1 || dataNouns.Ends(name)) || dataPrefixes[words[0]] && len(words) == 2 && dataNouns[words[1]]):
		return DataCallback
	case aboutState && (snapshotVerbs[words[0]] || words[0] == "take" && len(words) == 2):
		return Snapshot
	case aboutState && takesInput && restoreVerbs[words[0]]:
		return Restore
	}
	return Other
}
