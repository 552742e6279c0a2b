package setflow

import (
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
					if change.At.Pos() < w.position {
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
