package audit

import (
	"cmp"
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// These bounds keep the search for evidence linear. Machines written by hand stay within them.
const (
	mostEvents     = 64 // of one state
	mostRoutes     = 24 // into one state, or out of it
	mostCompanions = 24 // of one event
	longestRoute   = 3
)

// A grid is a table seen as states by events.
type grid struct {
	*table
	rows       [][]entry // by state, inherited entries included, sorted by event
	everywhere map[int]bool
	incoming   [][]arc // by state; unlike table.in, with a source for the arcs from any state
	acceptors  []int   // by event, how many states accept it
	actors     []int   // by event, how many states do more than ignore it
	stays      []int   // by state, how many events it accepts without leaving
	interrupts []int   // by event, how many states it leads out of
	// actedOnLater says, by event, whether a state other than an initial one acts on it.
	actedOnLater []bool
	// companions holds, by event, the events that the same states accept.
	companions [][]companion
	// ownEvents holds, by handler, the events of this machine that it sends.
	ownEvents map[string][]int
}

// An entry is a cell that is not empty.
type entry struct {
	event       int
	acts, moves bool
}

type companion struct {
	event    int
	together int // how many states accept both events
	likeness float64
}

// A route is a path to a state, as its first step and the rest.
type route struct {
	step   arc
	rest   *route
	length int
}

func (r *route) uses(event int) bool {
	return r != nil && (r.step.event == event || r.rest.uses(event))
}

func newGrid(t *table) *grid {
	g := &grid{
		table: t, rows: make([][]entry, len(t.states)), everywhere: map[int]bool{}, incoming: slices.Clone(t.in),
		acceptors: make([]int, len(t.events)), actors: make([]int, len(t.events)), stays: make([]int, len(t.states)),
		interrupts: make([]int, len(t.events)), actedOnLater: make([]bool, len(t.events)), ownEvents: map[string][]int{},
	}
	for _, a := range t.anywhere {
		if a.event != none {
			g.everywhere[a.event], g.interrupts[a.event] = true, len(t.states)
		}
		for a.from = range min(len(t.states), mostRoutes) {
			if a.moves() {
				g.incoming[a.to] = append(slices.Clip(g.incoming[a.to]), a)
			}
		}
	}
	for state := range t.states {
		g.fillRow(state)
	}
	for _, h := range t.machine.Handlers {
		for _, send := range h.Sends {
			if event, ok := t.eventNumber[send.Event]; ok && (send.EventEnum == "" || send.EventEnum == t.machine.EventEnum.Name) {
				g.ownEvents[h.Name] = append(g.ownEvents[h.Name], event)
			}
		}
	}
	g.findCompanions()
	return g
}

func (g *grid) fillRow(state int) {
	initial := slices.Contains(g.machine.Initial, g.states[state])
	for _, arcs := range groupBy(g.inherited(state), func(a arc) int { return a.event }) {
		e := entry{event: arcs[0].event, moves: slices.ContainsFunc(arcs, arc.moves)}
		if e.event == none || g.everywhere[e.event] {
			continue
		}
		e.acts = e.moves || arcs[0].transition.Handler != "" && arcs[0].transition.Kind != fsm.Ignore
		g.rows[state] = append(g.rows[state], e)
		g.acceptors[e.event]++
		if e.acts {
			g.actors[e.event]++
			g.actedOnLater[e.event] = g.actedOnLater[e.event] || !initial
		}
		if e.moves {
			g.interrupts[e.event]++
		} else {
			g.stays[state]++
		}
	}
	slices.SortFunc(g.rows[state], func(a, b entry) int { return a.event - b.event })
}

func (g *grid) accepts(state, event int) bool {
	_, found := slices.BinarySearchFunc(g.rows[state], event, func(e entry, event int) int { return e.event - event })
	return found || g.everywhere[event]
}

func (g *grid) boundedRow(state int) []entry {
	return g.rows[state][:min(len(g.rows[state]), mostEvents)]
}

func (g *grid) findCompanions() {
	columns := make([][]int, len(g.events))
	for state := range g.states {
		for _, e := range g.boundedRow(state) {
			columns[e.event] = append(columns[e.event], state)
		}
	}
	g.companions = make([][]companion, len(g.events))
	together := make([]int, len(g.events))
	for event, states := range columns {
		var found []companion
		for _, state := range states {
			for _, other := range g.boundedRow(state) {
				if together[other.event]++; together[other.event] == 1 {
					found = append(found, companion{event: other.event})
				}
			}
		}
		for i, c := range found {
			// The state in question accepts only one of the two, and is left out.
			others := g.acceptors[event] + g.acceptors[c.event] - together[c.event] - 1
			found[i] = companion{c.event, together[c.event], float64(together[c.event]) / float64(max(others, 1))}
			together[c.event] = 0
		}
		found = slices.DeleteFunc(found, func(c companion) bool { return c.together == g.acceptors[event] })
		slices.SortStableFunc(found, func(a, b companion) int { return cmp.Compare(b.likeness, a.likeness) })
		g.companions[event] = slices.Clone(found[:min(len(found), mostCompanions)])
	}
}

// routesInto returns the arcs into a state, then the shortest paths from the states further back.
func (g *grid) routesInto(state int) []*route {
	var routes []*route
	for _, a := range g.incoming[state][:min(len(g.incoming[state]), mostEvents)] {
		routes = append(routes, &route{step: a, length: 1})
	}
	seen := map[int]bool{state: true}
	for _, r := range routes {
		seen[r.step.from] = true
	}
	for i := 0; i < len(routes) && routes[i].length < longestRoute; i++ {
		for _, a := range g.incoming[routes[i].step.from] {
			if len(seen) >= mostRoutes {
				return routes
			}
			if !seen[a.from] {
				seen[a.from] = true
				routes = append(routes, &route{a, routes[i], routes[i].length + 1})
			}
		}
	}
	return routes
}

// suspects returns the empty cells of a state for which there is evidence.
func (g *grid) suspects(state int) []*suspect {
	var all []*suspect
	byEvent := map[int]*suspect{}
	// blame returns nil for a cell that is not empty.
	blame := func(event int) *suspect {
		s, known := byEvent[event]
		if !known && !g.accepts(state, event) {
			s = &suspect{state: state, event: event}
			all = append(all, s)
		}
		if !known {
			byEvent[event] = s
		}
		return s
	}
	g.blameRoutes(state, blame)
	g.blameSuccessors(state, blame)
	for _, e := range g.boundedRow(state) {
		if e.moves {
			continue
		}
		for _, c := range g.companions[e.event] {
			if s := blame(c.event); s != nil && c.likeness > s.companion.likeness {
				s.companion = companion{e.event, c.together, c.likeness}
			}
		}
	}
	for _, a := range slices.Concat(g.incoming[state], g.out[state]) {
		if a.to != state {
			continue
		}
		for _, event := range g.ownEvents[a.transition.Handler] {
			if s := blame(event); s != nil && s.sender == nil {
				s.sender = &a
			}
		}
	}
	for _, s := range all {
		g.weigh(s)
	}
	return all
}

// blameRoutes finds the events that an earlier state expects, and that can be overtaken on the way to state.
func (g *grid) blameRoutes(state int, blame func(event int) *suspect) {
	routes := g.routesInto(state)
	var direct []*route
	for _, r := range routes {
		if r.length == 1 {
			direct = append(direct, r)
			continue
		}
		for _, e := range g.boundedRow(r.step.from) {
			if !e.acts || r.uses(e.event) {
				continue
			}
			if s := blame(e.event); s != nil && s.overtaken == nil {
				s.overtaken = r
			}
		}
	}
	for _, ways := range groupBy(direct, func(r *route) int { return r.step.from }) {
		for _, e := range g.boundedRow(ways[0].step.from) {
			if s := blame(e.event); s != nil {
				s.acceptedBefore = true
				g.blamePredecessor(s, e, ways)
			}
		}
	}
}

// blameSuccessors finds the events that the next state expects, and that can arrive before it is reached.
func (g *grid) blameSuccessors(state int, blame func(event int) *suspect) {
	seen := map[int]bool{state: true}
	for i, a := range g.out[state] {
		if seen[a.to] || len(seen) > mostRoutes {
			continue
		}
		seen[a.to] = true
		for _, e := range g.boundedRow(a.to) {
			if !e.acts {
				continue
			}
			if s := blame(e.event); s != nil && s.early == nil {
				s.early = &g.out[state][i]
			}
		}
	}
}

// blamePredecessor weighs a predecessor's entry for the suspect's event against its ways to the suspect's state.
func (g *grid) blamePredecessor(s *suspect, e entry, ways []*route) {
	leadsHere := false
	for _, r := range ways {
		interrupt := 0.0
		if r.step.event == e.event {
			leadsHere = true
		} else if r.step.event != none {
			interrupt = float64(g.interrupts[r.step.event]) / float64(len(g.states))
		}
		if e.acts && (s.overtaken == nil || s.overtaken.length > 1 || interrupt > s.interrupt) {
			s.overtaken = r
		}
		s.interrupt = max(s.interrupt, interrupt)
	}
	s.race = s.race || e.moves && !leadsHere
}
