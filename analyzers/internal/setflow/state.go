package setflow

import (
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A state is what may hold at one point of a function. It is nil where control cannot reach.
type state struct {
	vars    map[*types.Var]value
	heap    map[Place]value // what the function has stored
	changes []*Change       // those made so far
	reads   map[Place]Reads
}

func newState() *state {
	return &state{vars: map[*types.Var]value{}, heap: map[Place]value{}, reads: map[Place]Reads{}}
}

func (s *state) clone() *state {
	if s == nil {
		return nil
	}
	return &state{maps.Clone(s.vars), maps.Clone(s.heap), slices.Clip(s.changes), maps.Clone(s.reads)}
}

func (s *state) size() int { return len(s.vars) + len(s.heap) + len(s.changes) + len(s.reads) }

// merge joins two ways to one point. It uses up both states.
func merge(s, t *state) *state {
	if s == nil {
		return t
	}
	if t == nil {
		return s
	}
	for variable, v := range t.vars {
		s.vars[variable] = s.vars[variable].union(v)
	}
	for place, v := range t.heap {
		s.heap[place] = s.heap[place].union(v)
	}
	for place, reads := range t.reads {
		s.reads[place] |= reads
	}
	for i, change := range t.changes {
		if i >= len(s.changes) || s.changes[i] != change {
			s.record(change)
		}
	}
	return s
}

func (s *state) record(change *Change) {
	if !slices.Contains(s.changes, change) {
		s.changes = append(s.changes, change)
	}
}

// detach notes that a place no longer holds what it held: whoever kept that now owns it.
func (s *state) detach(place Place) {
	isOld := func(o Origin) bool { return o.within(place) }
	for variable, v := range s.vars {
		if slices.ContainsFunc(v, isOld) {
			s.vars[variable] = v.with(func(o *Origin) {
				if isOld(*o) {
					*o = Origin{Place: Place{ID: int(variable.Pos())}}
				}
			})
		}
	}
}

// children returns the places one step below a place that the function has stored to, in order.
func (s *state) children(parent Place) []Place {
	var places []Place
	for place := range s.heap {
		if place != parent && place.within(parent) && len(steps(place.Path[len(parent.Path):])) == 1 {
			places = append(places, place)
		}
	}
	slices.SortFunc(places, func(p, q Place) int { return strings.Compare(p.Path, q.Path) })
	return places
}
