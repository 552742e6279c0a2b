package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Cell is a (state, event) for which a machine has no transition.
type Cell struct {
	State, Event string
	Reason       string
	// Likely marks the best tenth of a machine's cells, where there is evidence
	// that the event can arrive in the state.
	Likely bool
}

// mostCells bounds the list of empty cells, which grows as states times events.
const mostCells = 100_000

// The weights of the kinds of evidence; docs/audit.md gives their worth.
const (
	overtakenWeight = 1.0 // divided by the length of the path
	interruptWeight = 1.5 // times the share of states that the overtaking event can interrupt
	agreementWeight = 0.5 // times the share of predecessors that accept the event
	companionWeight = 1.0 // times the likeness of the two events
	sentWeight      = 1.0
)

// A suspect is an empty cell and the evidence that its event can arrive.
type suspect struct {
	state, event int
	// overtaken is the shortest path from a state that acts on the event.
	overtaken *route
	interrupt float64
	agreement float64
	companion companion
	// sender is an arc into the state, or within it, whose handler sends the event.
	sender *arc
	score  float64
}

func (s *suspect) weigh() {
	s.score = interruptWeight*s.interrupt + agreementWeight*s.agreement + companionWeight*s.companion.likeness
	if s.overtaken != nil {
		s.score += overtakenWeight / float64(s.overtaken.length)
	}
	if s.sender != nil {
		s.score += sentWeight
	}
}

// missing ranks the empty cells, and counts those past mostCells.
func (t *table) missing() (cells []Cell, omitted int) {
	if len(t.events) == 0 {
		return nil, 0
	}
	g := newGrid(t)
	states := t.statesWhere(func(state int) bool { return !t.abstract(state) })
	var suspects []*suspect
	keepBest := func() {
		slices.SortFunc(suspects, func(a, b *suspect) int {
			return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(g.acceptors[b.event], g.acceptors[a.event]), a.state-b.state, a.event-b.event)
		})
		suspects = suspects[:min(len(suspects), mostCells)]
	}
	empty := 0
	for _, state := range states {
		empty += len(t.events) - len(g.rows[state]) - len(g.everywhere)
		if suspects = append(suspects, g.suspects(state)...); len(suspects) > 2*mostCells {
			keepBest()
		}
	}
	listed := map[[2]int]bool{}
	for _, s := range suspects {
		listed[[2]int{s.state, s.event}] = true
	}
	for _, state := range states {
		for event := 0; event < len(t.events) && len(suspects) < mostCells; event++ {
			if !g.accepts(state, event) && !listed[[2]int{state, event}] {
				suspects = append(suspects, &suspect{state: state, event: event})
			}
		}
	}
	keepBest()
	for rank, s := range suspects {
		likely := s.score >= overtakenWeight && 10*rank < empty
		cells = append(cells, Cell{t.states[s.state], t.events[s.event], g.reason(s), likely})
	}
	return cells, empty - len(cells)
}

func (g *grid) reason(s *suspect) string {
	var reasons []string
	state, event := g.states[s.state], g.events[s.event]
	if a := s.sender; a != nil {
		reasons = append(reasons, fmt.Sprintf("%s sends it on %s at %s, which ends in %s", a.transition.Handler, a.transition.Event, g.states[a.from], state))
	}
	if r := s.overtaken; r != nil && r.length == 1 && r.step.event == s.event {
		reasons = append(reasons, fmt.Sprintf("it leads here from %s, and may come twice", g.states[r.step.from]))
	} else if r != nil {
		reasons = append(reasons, fmt.Sprintf("%s acts on it, and it is late if %s comes first", g.states[r.step.from], g.routeText(r)))
	}
	if c := s.companion; c.likeness >= 0.5 || c.likeness > 0 && len(reasons) == 0 {
		reasons = append(reasons, fmt.Sprintf("%s accepts %s, as do %d of the %d states that accept %s", state, g.events[c.event], c.together, g.acceptors[s.event], event))
	}
	if len(reasons) == 0 && s.agreement > 0 {
		return "a state that leads here ignores it"
	} else if len(reasons) == 0 {
		return fmt.Sprintf("no sign that it arrives here; %d of %d states accept it", g.acceptors[s.event], len(g.states))
	}
	return strings.Join(reasons, "; ")
}

func (g *grid) routeText(r *route) string {
	text := g.states[r.step.from]
	for ; r != nil; r = r.rest {
		text += " -" + r.step.transition.Event + "-> " + g.states[r.step.to]
	}
	return text
}
