package audit

import (
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// Finals returns the states in which a machine ends: those that the source
// marks or, if it marks none, those with no way out. A way out that nearly
// every state has, to a state with none, does not count if two or more states
// have no other: SUCCEEDED and FAILED are final though an error can follow them.
func Finals(m *fsm.Machine) []string {
	t := newTable(m)
	return t.names(t.finals())
}

func (t *table) finals() []int {
	if len(t.machine.Final) > 0 {
		return t.numbers(t.machine.Final)
	}
	// Such a machine ends wherever the code stops calling the next state.
	if t.machine.Style == fsm.StateFunc {
		return nil
	}
	type exit struct{ event, to int }
	exits := make([][]exit, len(t.states))
	takers := map[exit]int{}
	for state := range t.states {
		for _, a := range t.inherited(state) {
			if a.moves() && a.to != state {
				exits[state] = append(exits[state], exit{a.event, a.to})
			}
		}
		for _, e := range distinct(exits[state]) {
			takers[e]++
		}
	}
	initial := setOf(t.numbers(t.machine.Initial))
	candidate := func(state int) bool { return len(t.children[state]) == 0 && !initial[state] }
	ordinary := func(e exit) bool { return e.event == none || len(exits[e.to]) > 0 || 3*takers[e] < 2*len(t.states) }

	// Nothing ends a machine that any state can restart, or whose moves mostly have no known source.
	if slices.ContainsFunc(t.anywhere, func(a arc) bool { return initial[a.to] }) || len(t.anywhere) > len(takers) {
		return nil
	}
	sinks := t.statesWhere(func(state int) bool { return candidate(state) && len(exits[state]) == 0 })
	ends := t.statesWhere(func(state int) bool {
		entered := len(t.in[state]) > 0 || len(exits[state]) == 0
		return candidate(state) && entered && !slices.ContainsFunc(exits[state], ordinary)
	})
	if len(ends) >= len(sinks)+2 {
		return ends
	}
	return sinks
}

// traps returns the connected groups of states from which no final state can be reached.
func (t *table) traps(finals []int) [][]string {
	final := setOf(finals)
	if len(finals) == 0 || len(t.machine.Unresolved) > 0 || slices.ContainsFunc(t.machine.OutsideEntries, func(e fsm.OutsideEntry) bool {
		state, known := t.stateNumber[e.State]
		return !known || final[state]
	}) {
		return nil
	}
	ends := t.spread(finals, func(state int, visit func(int)) {
		for _, a := range t.in[state] {
			visit(a.from)
		}
		for _, child := range t.children[state] {
			visit(child)
		}
	})
	if slices.ContainsFunc(t.anywhere, func(a arc) bool { return ends[a.to] }) {
		return nil
	}
	trapped := t.statesWhere(func(state int) bool { return !ends[state] && !t.abstract(state) })
	connected := newUnion(len(t.states))
	for _, state := range trapped {
		for _, a := range t.inherited(state) {
			connected.join(state, a.to)
		}
	}
	var groups [][]string
	for _, group := range groupBy(trapped, connected.find) {
		groups = append(groups, t.names(group))
	}
	return groups
}

// unusedConstants returns the constants of the machine's enums that it never mentions.
func (t *table) unusedConstants() (states, events []string) {
	m := t.machine
	if len(m.Unresolved) > 0 {
		return nil, nil
	}
	unused := func(enum fsm.Enum, used map[string]int) []string {
		return slices.DeleteFunc(slices.Clone(enum.Constants), func(name string) bool {
			_, ok := used[name]
			return ok
		})
	}
	return unused(m.StateEnum, t.stateNumber), unused(m.EventEnum, t.eventNumber)
}
