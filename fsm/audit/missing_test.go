package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/internal/fsmtest"
)

func findCell(t *testing.T, r *audit.Report, state, event string) (rank int, cell audit.Cell) {
	t.Helper()
	rank = slices.IndexFunc(r.Missing, func(c audit.Cell) bool { return c.State == state && c.Event == event })
	if rank < 0 {
		t.Fatalf("%s at %s is not among the missing cells", event, state)
	}
	return rank, r.Missing[rank]
}

func TestMissingReasons(t *testing.T) {
	m := machine(factory, "new start running Start;running finish closing;closing close done;new,running kill killed;killed kill killed;"+
		"running,closing ping running;done ping done;running,closing pong running")
	m.Handlers = []fsm.Handler{{Name: "Start", Sends: []fsm.Send{{Event: "close"}}}}
	r := report(m)
	for _, test := range []struct{ state, event, reason string }{
		{"killed", "finish", "running acts on it, and it is late if running -kill-> killed comes first"},
		{"killed", "close", "closing acts on it, and it is late if closing -ping-> running -kill-> killed comes first"},
		{"running", "start", "it leads here from new, and may come twice"},
		{"running", "close", "Start sends it on start at new, which ends in running"},
		{"done", "pong", "done accepts ping, as do 2 of the 2 states that accept pong"},
		{"new", "finish", "running acts on it, and it is early if it comes before new -start-> running"},
		{"new", "close", "no path shows that it arrives here; 1 of 5 states accept it"},
	} {
		if _, cell := findCell(t, r, test.state, test.event); !strings.Contains(cell.Reason, test.reason) {
			t.Errorf("%s at %s: the reason is %q, want %q in it", test.event, test.state, cell.Reason, test.reason)
		}
	}
	overtaken, _ := findCell(t, r, "killed", "finish")
	further, _ := findCell(t, r, "killed", "close")
	baseless, cell := findCell(t, r, "new", "close")
	if overtaken > further || further > baseless || cell.Likely || !r.Missing[0].Likely {
		t.Errorf("the ranks are %d, %d and %d in %v", overtaken, further, baseless, r.Missing)
	}
}

func TestMissingDiscounts(t *testing.T) {
	for _, test := range []struct{ name, rows, likelier, rarer string }{
		{"an event that only starts the machine", "new start a;new boot a;new stop z;a boot b;b stop z;z stop z", "z boot", "z start"},
		{"a state that accepts nothing", "new go a;a work a Work;a fail deaf;a stop z;z reset new", "z work", "deaf work"},
		{"an event that is two states away", "new go a;a go b;b later c;a soon c;c go c", "new soon", "new later"},
	} {
		r := report(machine(factory, test.rows))
		rank := func(cell string) int {
			state, event, _ := strings.Cut(cell, " ")
			rank, _ := findCell(t, r, state, event)
			return rank
		}
		if rank(test.likelier) > rank(test.rarer) {
			t.Errorf("%s: %q ranks above %q", test.name, test.rarer, test.likelier)
		}
	}
}

func TestInheritedCellsAreNotMissing(t *testing.T) {
	m := machine(fsm.Stateless, "a x sub;up y a;* z a")
	m.Parents = map[string]string{"sub": "up"}
	var cells []string
	for _, c := range report(m).Missing {
		cells = append(cells, c.State+"/"+c.Event)
	}
	expect(t, "cells", slices.Sorted(slices.Values(cells)), "[a/y sub/x]")
}

func TestMissingListsEachEmptyCellOnce(t *testing.T) {
	for seed := range uint64(100) {
		m := fsmtest.Random(seed, 1+int(seed), 9, 7, 3)
		seen := map[[2]string]bool{}
		for _, tr := range m.Transitions() {
			seen[[2]string{tr.From, tr.Event}] = true
		}
		r := report(m)
		for _, c := range r.Missing {
			if seen[[2]string{c.State, c.Event}] || c.Reason == "" {
				t.Fatalf("seed %d: %v is filled, repeated or without a reason", seed, c)
			}
			seen[[2]string{c.State, c.Event}] = true
		}
		expect(t, "cells", len(seen), fmt.Sprint(len(r.States)*len(r.Events)))
	}
}

func TestHugeTableCountsWhatItOmits(t *testing.T) {
	var chain []string
	for i := range 400 {
		chain = append(chain, fmt.Sprintf("s%d e%d s%d", i, i, i+1))
	}
	r := report(fsmtest.Machine("M", factory, chain...))
	expect(t, "listed and omitted", []int{len(r.Missing), r.MissingOmitted}, "[100000 60000]")
	findCell(t, r, "s400", "e399")
}
