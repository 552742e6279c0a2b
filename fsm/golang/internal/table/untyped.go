package table

import (
	"slices"
	"strconv"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/eval"
)

// untypedLists describes the literals {a, b} at one place in a table whose type
// is missing. Each may be a list of states or a struct without field names.
type untypedLists struct {
	count, length int
	isRagged      bool
	isMixed       bool // one holds both a state and something else, such as a function
}

func (g *grid) noteUntyped(path string, items []eval.Value) {
	lists := g.untyped[path]
	if lists == nil {
		lists = &untypedLists{length: len(items)}
		g.untyped[path] = lists
	}
	isAtom := func(v eval.Value) bool { return eval.Atom(v) != nil }
	isOther := func(v eval.Value) bool {
		switch v.(type) {
		case *eval.Func, *eval.Unknown, eval.Nil:
			return true
		}
		return false
	}
	lists.count++
	lists.isRagged = lists.isRagged || len(items) != lists.length
	lists.isMixed = lists.isMixed || slices.ContainsFunc(items, isAtom) && slices.ContainsFunc(items, isOther)
}

// findRecords returns the paths at which such literals are structs: they are of one length, and not all states.
func (g *grid) findRecords() map[string]bool {
	records := map[string]bool{}
	for path, lists := range g.untyped {
		if lists.count > 1 && lists.isMixed && !lists.isRagged {
			records[path] = true
		}
	}
	return records
}

func (g *grid) asRecord(list *eval.List, items []eval.Value) *eval.Struct {
	names := make([]string, len(items))
	for i := range names {
		names[i] = "#" + strconv.Itoa(i)
	}
	return g.in.NewStruct(list.Span, "", names, items)
}
