package html

import (
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
)

const (
	mostCells = 20_000 // a browser takes seconds over more
	mostHints = 10
)

// A matrix has a row for each state and a column for each event.
type matrix struct {
	Rows   []matrixRow
	TooBig bool
	Hints  []audit.Cell // the likeliest of the missing
}

type matrixRow struct {
	State string
	Cells []cell
}

type cell struct {
	Class  string // empty for an empty cell
	Sign   string
	Rows   string // in the table of transitions
	Reason string // why it is likely missing
}

type cellKey struct{ state, event string }

func newMatrix(audited *audit.Report) matrix {
	var m matrix
	reasons := map[cellKey]string{}
	for _, missing := range audited.Missing {
		if missing.Likely && len(m.Hints) < mostHints {
			m.Hints = append(m.Hints, missing)
			reasons[cellKey{missing.State, missing.Event}] = missing.Reason
		}
	}
	if m.TooBig = len(audited.States)*len(audited.Events) > mostCells; m.TooBig || len(audited.Events) == 0 {
		return m
	}
	transitions := audited.Machine.Transitions()
	declared := map[cellKey][]int{}
	for row, t := range transitions {
		declared[cellKey{t.From, t.Event}] = append(declared[cellKey{t.From, t.Event}], row)
	}
	defective := map[cellKey]bool{}
	for _, defect := range audited.Defects {
		defective[cellKey{defect.State, defect.Event}] = true
	}
	for _, state := range inSourceOrder(audited.States, transitions) {
		row := matrixRow{State: state}
		sources := sourcesFor(audited.Machine, state)
		for _, event := range audited.Events {
			var c cell
			key := cellKey{state, event}
			if source := slices.IndexFunc(sources, func(from string) bool { return declared[cellKey{from, event}] != nil }); source >= 0 {
				c = filledCell(transitions, declared[cellKey{sources[source], event}], defective[key])
			} else if reason, likely := reasons[key]; likely {
				c = cell{Class: "missing", Sign: "?", Reason: reason}
			}
			row.Cells = append(row.Cells, c)
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

// inSourceOrder sorts states by where their own transitions start, which is how their author thinks of them.
func inSourceOrder(states []string, transitions []fsm.Transition) []string {
	fromEnd := map[string]int{}
	for i, t := range slices.Backward(transitions) {
		fromEnd[t.From] = len(transitions) - i
	}
	return slices.SortedStableFunc(slices.Values(states), func(a, b string) int { return fromEnd[b] - fromEnd[a] })
}

// sourcesFor returns the sources whose transitions apply in a state, the first overriding the rest.
func sourcesFor(m *fsm.Machine, state string) []string {
	sources := []string{state}
	for parent, nested := m.Parents[state]; nested && len(sources) <= len(m.Parents); parent, nested = m.Parents[parent] {
		sources = append(sources, parent)
	}
	return append(sources, fsm.AnyState)
}

func filledCell(transitions []fsm.Transition, rows []int, defective bool) cell {
	c := cell{Class: "ignored", Sign: "–", Rows: rowList(rows)}
	switch {
	case defective:
		c.Class, c.Sign = "defect", "⚠"
	case slices.ContainsFunc(rows, func(row int) bool { t := transitions[row]; return t.To != t.From && t.To != fsm.AnyState }):
		c.Class, c.Sign = "moves", "→"
	case slices.ContainsFunc(rows, func(row int) bool { return transitions[row].Kind != fsm.Ignore }):
		c.Class, c.Sign = "stays", "↻"
	}
	return c
}
