package audit

import (
	"cmp"
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// A Fold is a group of declarations that differ only in their source state.
type Fold struct {
	States []string
	Events []string
	// Targets is empty where each declaration stays in its source state.
	Targets      []string
	Handler      string
	Guard        string
	Declarations []fsm.Position
}

// folds returns a machine's folds, and how many declarations they would leave.
func folds(m *fsm.Machine) ([]Fold, int) {
	left := len(m.Declarations)
	if m.Style.Inferred() {
		return nil, left
	}
	type keyed struct {
		declaration *fsm.Declaration
		key         string
	}
	var all []keyed
	sharers := map[string]int{}
	for i := range m.Declarations {
		if d := &m.Declarations[i]; len(d.Transitions) > 0 {
			all = append(all, keyed{d, foldKey(d, staysPut(d))})
			sharers[all[len(all)-1].key]++
		}
	}
	// A lone self-loop at ERROR belongs with the declarations that go to ERROR.
	for i, k := range all {
		if sharers[k.key] == 1 {
			all[i].key = foldKey(k.declaration, false)
		}
	}
	var found []Fold
	for _, group := range groupBy(all, func(k keyed) string { return k.key }) {
		declarations := make([]*fsm.Declaration, len(group))
		for i, k := range group {
			declarations[i] = k.declaration
		}
		if fold := newFold(declarations); len(group) > 1 && len(fold.States) > 1 {
			found = append(found, fold)
			left -= len(group) - 1
		}
	}
	slices.SortStableFunc(found, func(a, b Fold) int { return cmp.Compare(len(b.States), len(a.States)) })
	return found, left
}

func staysPut(d *fsm.Declaration) bool {
	return !slices.ContainsFunc(d.Transitions, func(t fsm.Transition) bool { return t.From != t.To })
}

// foldKey spells out a declaration without its source states.
func foldKey(d *fsm.Declaration, withoutTargets bool) string {
	effects := make([]string, len(d.Transitions))
	for i, t := range d.Transitions {
		if withoutTargets {
			t.To = string(t.Kind) + "\x01"
		}
		effects[i] = joinKey([]string{t.Event, t.To, t.Guard, t.Handler})
	}
	return joinKey(append(sortedSet(effects), d.HandlerArguments...))
}

func newFold(declarations []*fsm.Declaration) Fold {
	first := declarations[0]
	fold := Fold{Handler: first.Handler, Guard: first.Transitions[0].Guard}
	moves := false
	for _, d := range declarations {
		fold.Declarations = append(fold.Declarations, d.Pos)
		moves = moves || !staysPut(d)
		for _, t := range d.Transitions {
			fold.States = append(fold.States, t.From)
		}
	}
	for _, t := range first.Transitions {
		if t.Event != "" {
			fold.Events = append(fold.Events, t.Event)
		}
		if moves {
			fold.Targets = append(fold.Targets, t.To)
		}
	}
	fold.States, fold.Events, fold.Targets = distinct(fold.States), distinct(fold.Events), distinct(fold.Targets)
	return fold
}
