package setflow

import (
	"go/token"
	"go/types"
	"slices"
)

// read notes that a value is read, for the changes made to it before and after.
func (w *walker) read(v value, how Reads) {
	if w.now == nil {
		return
	}
	for _, origin := range v {
		if origin.Kind == Fresh {
			v = v.union(w.now.heap[origin.child(element)])
		}
	}
	for _, origin := range v {
		if origin.Shared() {
			w.now.reads[origin.Place] |= how
		}
		w.work += len(w.now.changes)
		for _, change := range w.now.changes {
			for _, target := range change.Targets {
				switch {
				case !isSameSet(target, origin):
				case target.CopiedAt != nil && origin.CopiedAt == nil:
					change.After |= Original
				case target.CopiedAt == nil && origin.CopiedAt != nil && origin.CopiedAt.Pos() < change.At.Pos():
					if change.At.Pos() < w.position || w.precedesLoop(origin.CopiedAt.Pos()) {
						change.StaleCopy = &origin
					}
				default:
					change.After |= how
				}
			}
		}
	}
}

// isSameSet tells apart the elements that one place stands for, by how they were reached.
func isSameSet(a, b Origin) bool {
	switch {
	case a.Place != b.Place:
		return false
	case !a.Indexed():
		return true
	case a.Source == b.Source:
		return a.Alias == nil || b.Alias == nil || a.Alias == b.Alias || a.First == b.First
	}
	return a.Source != nil && b.Source != nil && types.ExprString(a.Source) == types.ExprString(b.Source)
}

func (w *walker) noteTest(v value) {
	for _, origin := range v {
		if origin.Slot != "" && !slices.Contains(w.fn.Tested, origin.Slot) {
			w.fn.Tested = append(w.fn.Tested, origin.Slot)
		}
	}
}

// precedesLoop reports whether a position lies before the loop that is being walked, if any.
func (w *walker) precedesLoop(at token.Pos) bool {
	return len(w.loops) > 0 && at < w.loops[len(w.loops)-1].Pos()
}

// noteGuardUse notes the sets that a call asks about members by other means than a plain test:
// by adding one if it is absent, by finding an absent one, or by sifting a set of candidates.
func (w *walker) noteGuardUse(s *site) {
	switch s.callee.Name() {
	case "CheckedAdd", "NextClear":
		if !s.discarded {
			w.noteTest(s.operand(0))
		}
	case "Difference":
		w.noteTest(s.operand(1))
	case "AndNot", "InPlaceDifference":
		if s.firstArg == 0 || !s.operand(0).shared() {
			w.noteTest(s.operand(1))
		}
	}
}
