package audit_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/internal/fsmtest"
)

func TestMergeable(t *testing.T) {
	for _, test := range []struct {
		name       string
		style      fsm.Style
		rows, want string
	}{
		{"two steps alike", factory, "s x a;s y b;a n c H;b n d H;c m z;d m z", "[[a b] [c d]]"},
		{"other handler further on", factory, "s x a;s y b;a n c;b n d;c m z H;d m z G", "[]"},
		{"other outcome", factory, "s x a;s y b;a n ok;b n bad", "[]"},
		{"other entry action", fsm.Looplab, "s x a EnterA;s y b EnterB;a,b n z", "[]"},
		{"no events", fsm.Table, "a - b;b - a", "[]"},
	} {
		expect(t, test.name, report(machine(test.style, test.rows)).Mergeable, test.want)
	}
}

func TestMergeableAgreesWithPlainRefinement(t *testing.T) {
	found := 0
	for seed := range uint64(500) {
		m := fsmtest.Random(seed, 10+int(seed%30), 12, 1+int(seed%2), 1+int(seed/2%2))
		want := refinePlainly(m)
		expect(t, fmt.Sprint("seed ", seed), report(m).Mergeable, fmt.Sprint(want))
		found += len(want)
	}
	if found < 100 {
		t.Errorf("only %d groups in all: the machines test too little", found)
	}
}

// refinePlainly looks at every state in every round.
func refinePlainly(m *fsm.Machine) (groups [][]string) {
	states, block := m.States(), map[string]int{}
	for range states {
		rows := map[string][]string{}
		for _, d := range audit.Effective(m) {
			for _, t := range d.Transitions {
				rows[t.From] = append(rows[t.From], fmt.Sprint(t.Event, " ", t.Handler, " ", block[t.To]))
			}
		}
		numbers := map[string]int{}
		groups = nil
		for _, state := range states {
			signature := state
			if rows[state] != nil {
				signature = fmt.Sprint(block[state], slices.Sorted(slices.Values(rows[state])))
			}
			if _, ok := numbers[signature]; !ok {
				numbers[signature], groups = len(groups), append(groups, nil)
			}
			block[state] = numbers[signature]
			groups[block[state]] = append(groups[block[state]], state)
		}
	}
	return slices.DeleteFunc(groups, func(group []string) bool { return len(group) < 2 })
}
