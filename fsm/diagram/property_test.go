package diagram_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/fsm/diagram"
)

// randomMachine has fans of every width, since they are what the overview folds.
func randomMachine(random *rand.Rand) *fsm.Machine {
	pick := func(names []string) string { return names[random.IntN(len(names))] }
	prefix := pick([]string{"", "State"})
	states := make([]string, 1+random.IntN(14))
	for i := range states {
		states[i] = prefix + pick([]string{"Open", "Shut", "Gone"}) + string(rune('A'+i))
	}
	events := []string{"EV_GO", "EV_STOP", "EV_PING", "EV_LOSE", "EV_FIND", "CRASH", ""}
	m := &fsm.Machine{Name: "M", Initial: states[:1]}
	for range random.IntN(25) {
		t := fsm.Transition{Event: pick(events), To: pick(states), Guard: pick([]string{"", "", "", "ready"})}
		t.Kind = []fsm.Kind{fsm.Normal, fsm.Normal, fsm.Dynamic, fsm.Internal, fsm.Ignore}[random.IntN(5)]
		sources := []string{pick(states)}
		switch share, stem := random.Float64(), pick([]string{"Open", "Shut"}); random.IntN(8) {
		case 0, 1:
			sources = slices.DeleteFunc(slices.Clone(states), func(string) bool { return random.Float64() > share+0.2 })
		case 2:
			sources = slices.DeleteFunc(slices.Clone(states), func(state string) bool { return !strings.Contains(state, stem) })
		case 3:
			sources = slices.DeleteFunc(slices.Clone(states), func(state string) bool { return state == t.To })
		case 4:
			if t.Kind == fsm.Normal {
				sources = []string{fsm.AnyState}
			}
		}
		for _, t.From = range sources {
			if t.Kind == fsm.Internal || t.Kind == fsm.Ignore {
				t.To = t.From
			}
			m.Declarations = append(m.Declarations, fsm.Declaration{Transitions: []fsm.Transition{t}})
		}
	}
	return m
}

// TestOverviewIsFaithful reads the machine back from the text of its overview.
func TestOverviewIsFaithful(t *testing.T) {
	headings := map[string]int{}
	for seed := range uint64(400) {
		m := randomMachine(rand.New(rand.NewPCG(seed, 0)))
		d, err := diagram.Machine(audit.Summaries([]*fsm.Machine{m})[0], diagram.Options{})
		if err != nil {
			t.Fatal(err)
		}
		r := read(d)
		if got, want := factsRead(r, m), factsOf(m); !maps.Equal(got, want) {
			for _, fact := range slices.Sorted(maps.Keys(want)) {
				if !got[fact] {
					t.Errorf("lost: %s", fact)
				}
			}
			for _, fact := range slices.Sorted(maps.Keys(got)) {
				if !want[fact] {
					t.Errorf("invented: %s", fact)
				}
			}
			t.Fatalf("seed %d:\n%s", seed, d.Mermaid())
		}
		for id, heading := range r.headings {
			if strings.HasPrefix(id, "g_") {
				headings[regexp.MustCompile(`any (but|other|state)|…|$`).FindString(heading)]++
			}
		}
	}
	if len(headings) != 5 {
		t.Errorf("the machines do not cover each way to name a group: %v", headings)
	}
}

func fact(from, event, to, guard string, dynamic bool) string {
	return fmt.Sprintf("%s -%s-> %s if %q dynamic %t", from, event, to, guard, dynamic)
}

func factsOf(m *fsm.Machine) map[string]bool {
	facts := map[string]bool{}
	ignored := map[string]map[string]bool{}
	for _, t := range m.Transitions() {
		sources := []string{t.From}
		if t.From == fsm.AnyState {
			sources = m.States()
		}
		for _, from := range sources {
			if t.Kind != fsm.Ignore {
				facts[fact(from, t.Event, t.To, t.Guard, t.Kind == fsm.Dynamic)] = true
			} else if ignored[from] == nil {
				ignored[from] = map[string]bool{t.Event: true}
			} else {
				ignored[from][t.Event] = true
			}
		}
	}
	for state, events := range ignored {
		facts[fmt.Sprintf("%s ignores %d", state, len(events))] = true
	}
	return facts
}

var rowPattern = regexp.MustCompile(`^(?:↻ ?)?(?:\(no event\))?(\w*) ?(◇?) ?(?:\[(\w+)\])?$`)

// factsRead uses the machine only for the lists of its names.
func factsRead(r reading, m *fsm.Machine) map[string]bool {
	prefixOf := func(noun string) string {
		return append(regexp.MustCompile(`(\w+)… left off `+noun).FindStringSubmatch(r.legend()), "", "")[1]
	}
	restore := func(names []string, prefix, short string) string {
		if short != "" && slices.Contains(names, prefix+short) {
			return prefix + short
		}
		return short
	}
	states, events, statePrefix, eventPrefix := m.States(), m.Events(), prefixOf("state"), prefixOf("event")
	named := func(heading, target string) []string {
		list, but := strings.CutPrefix(strings.TrimSuffix(heading, " ◉"), "any but ")
		return slices.DeleteFunc(slices.Clone(states), func(state string) bool {
			listed := slices.ContainsFunc(strings.Split(list, ", "), func(item string) bool {
				if start, wild := strings.CutSuffix(strings.TrimPrefix(item, "any "), "…"); wild {
					return strings.HasPrefix(strings.TrimPrefix(state, statePrefix), start)
				}
				return item == "any state" || item == "any other state" && state != target || restore(states, statePrefix, item) == state
			})
			return listed == but
		})
	}
	facts := map[string]bool{}
	add := func(from, row, to string) {
		if match := rowPattern.FindStringSubmatch(row); match != nil {
			facts[fact(from, restore(events, eventPrefix, match[1]), to, match[3], match[2] != "")] = true
		} else {
			facts[from+" "+row] = true
		}
	}
	for _, a := range r.arrows {
		to := named(r.headings[a.to], "")[0]
		for _, from := range named(r.headings[a.from], to) {
			for _, row := range a.rows {
				add(from, row, to)
			}
		}
	}
	for id, rows := range r.inside {
		for _, state := range named(r.headings[id], "") {
			for _, row := range rows {
				add(state, row, state)
			}
		}
	}
	return facts
}

func TestOutputIsTheSameEveryTime(t *testing.T) {
	for seed := range uint64(20) {
		m := randomMachine(rand.New(rand.NewPCG(seed, 1)))
		for _, view := range []diagram.View{diagram.Overview, diagram.Full, diagram.Redundancy} {
			first, second := draw(t, m, diagram.Options{View: view}), draw(t, m, diagram.Options{View: view})
			if first.DOT() != second.DOT() || first.Mermaid() != second.Mermaid() {
				t.Fatalf("seed %d, view %s: two runs differ", seed, view)
			}
		}
	}
}

func BenchmarkOverview(b *testing.B) {
	for _, states := range []int{100, 1000} {
		random := rand.New(rand.NewPCG(1, 2))
		var rows []string
		for i := range 20 * states {
			rows = append(rows, fmt.Sprintf("S%d E%d S%d H%d", i/20, i%20, random.IntN(states), random.IntN(50)))
		}
		report := audit.Summaries([]*fsm.Machine{table(rows...)})[0]
		b.Run(fmt.Sprint(states, " states"), func(b *testing.B) {
			for b.Loop() {
				d, err := diagram.Machine(report, diagram.Options{})
				if err != nil {
					b.Fatal(err)
				}
				d.DOT()
			}
		})
	}
}
