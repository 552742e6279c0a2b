package golang_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
)

type edge struct{ from, event, to int }

type randomMachine struct {
	states, events int
	edges          []edge
}

// newRandomMachine has at most one edge for each state and event, and a chain through its first three states.
func newRandomMachine(random *rand.Rand, states, events int, density float64) randomMachine {
	m := randomMachine{states: states, events: events}
	for from := range states {
		for event := range events {
			if from < 2 && event == 0 {
				m.edges = append(m.edges, edge{from, event, from + 1})
			} else if random.Float64() < density {
				m.edges = append(m.edges, edge{from, event, random.IntN(states)})
			}
		}
	}
	random.Shuffle(len(m.edges), func(i, j int) { m.edges[i], m.edges[j] = m.edges[j], m.edges[i] })
	return m
}

// A printer writes a machine in one style. Its row has the verbs %[1]s, %[2]s
// and %[3]s for source, event and target; group, if set, wraps the rows of each source.
type printer struct {
	name                   string
	style                  fsm.Style
	head, group, row, tail string
	hasNoEvents            bool
}

var printers = []printer{
	{
		name: "looplab", style: fsm.Looplab, tail: "}, nil)",
		head: "var machine = fsm.NewFSM(S0.String(), fsm.Events{",
		row:  "{Name: %[2]s.String(), Src: []string{%[1]s.String()}, Dst: %[3]s.String()},",
	},
	{
		name: "looplab by append", style: fsm.Looplab, tail: "return fsm.NewFSM(S0.String(), all, nil) }",
		head: "func build() *fsm.FSM { var all fsm.Events; add := func(from State, on Event, to State) {\n" +
			"all = append(all, fsm.EventDesc{on.String(), []string{from.String()}, to.String()}) }",
		row: "add(%[1]s, %[2]s, %[3]s)",
	},
	{
		name: "stateless", style: fsm.Stateless, tail: "}",
		head: "func build() { sm := stateless.NewStateMachine(S0)", row: "sm.Configure(%[1]s).Permit(%[2]s, %[3]s)",
	},
	{
		name: "stateless in chains", style: fsm.Stateless, tail: "}",
		head: "func build() { sm := stateless.NewStateMachine(S0)", group: "sm.Configure(%s).\n%sMachine()", row: "Permit(%[2]s, %[3]s).",
	},
	{name: "nested maps", head: "var table = map[State]map[Event]State{", group: "%s: {\n%s},", row: "%[2]s: %[3]s,", tail: "}"},
	{name: "arrays", head: "var table = [...][eventCount]State{", group: "%s: {\n%s},", row: "%[2]s: %[3]s,", tail: "}"},
	{name: "lists", head: "var transitions = map[State][]State{", group: "%s: {\n%s},", row: "%[3]s,", tail: "}", hasNoEvents: true},
	{name: "struct keys", head: "var table = map[struct{ s State; e Event }]State{", row: "{%[1]s, %[2]s}: %[3]s,", tail: "}"},
	{name: "rows", head: "var table = []struct{ To State; On Event; From State }{", row: "{%[3]s, %[2]s, %[1]s},", tail: "}"},
	{
		name: "nested rows", head: "var table = map[State]struct{ Transitions []struct{ On Event; To State } }{",
		group: "%s: {[]struct{ On Event; To State }{\n%s}},", row: "{%[2]s, %[3]s},", tail: "}",
	},
	{
		name: "assignments", head: "type cell struct{ s State; e Event }; var table = map[cell]State{}; func init() {",
		row: "table[cell{%[1]s, %[2]s}] = %[3]s", tail: "}",
	},
	{
		name: "calls", head: "type M struct{}; func (*M) AddTransition(from State, on Event, to State) {}; func build(m *M) {",
		row: "m.AddTransition(%[1]s, %[2]s, %[3]s)", tail: "}",
	},
}

func (p printer) print(m randomMachine) string {
	var out strings.Builder
	out.WriteString("package p\nimport (\"github.com/looplab/fsm\"; \"github.com/qmuntal/stateless\")\nvar _ *fsm.FSM; var _ *stateless.StateMachine\n")
	printEnum(&out, "State", m.states)
	printEnum(&out, "Event", m.events)
	fmt.Fprintf(&out, "const eventCount = %d\n%s\n", m.events, p.head)
	rows := make([]string, m.states)
	for _, e := range m.edges {
		row := fmt.Sprintf(p.row+"\n", fmt.Sprint("S", e.from), fmt.Sprint("E", e.event), fmt.Sprint("S", e.to))
		if rows[e.from] += row; p.group == "" {
			out.WriteString(row)
		}
	}
	for from, text := range rows {
		if p.group != "" && text != "" {
			fmt.Fprintf(&out, p.group+"\n", fmt.Sprint("S", from), text)
		}
	}
	return out.String() + p.tail + "\n"
}

func printEnum(out *strings.Builder, name string, count int) {
	fmt.Fprintf(out, "type %s int\nconst (\n", name)
	var texts []string
	for i := range count {
		fmt.Fprintf(out, "%c%d %s = %[2]d\n", name[0], i, name)
		texts = append(texts, fmt.Sprintf(`"text %d"`, i))
	}
	fmt.Fprintf(out, ")\nvar names%s = []string{%s}\nfunc (v %[1]s) String() string { return names%[1]s[v] }\n", name, strings.Join(texts, ", "))
}

func (p printer) check(t testing.TB, m randomMachine, machines []*fsm.Machine) {
	t.Helper()
	if len(machines) != 1 || len(machines[0].Unresolved) > 0 || p.style != "" && machines[0].Style != p.style {
		t.Fatalf("got\n%.2000s\nfrom\n%.2000s", describe(machines, ""), p.print(m))
	}
	var got, want []string
	for _, transition := range machines[0].Transitions() {
		got = append(got, describeEdge(transition))
	}
	for _, e := range m.edges {
		event := fmt.Sprint("E", e.event)
		if p.hasNoEvents {
			event = ""
		}
		want = append(want, fmt.Sprintf("S%d -%s-> S%d", e.from, event, e.to))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("got  %.2000s\nwant %.2000s\nfrom\n%.2000s", strings.Join(got, "; "), strings.Join(want, "; "), p.print(m))
	}
}

func TestRandomMachinesAreExtractedUnchanged(t *testing.T) {
	for _, p := range printers {
		t.Run(p.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 40 {
				m := newRandomMachine(random, 3+random.IntN(6), 1+random.IntN(5), random.Float64())
				p.check(t, m, extractSource(t, p.print(m)))
			}
		})
	}
}

// BenchmarkLargeMachine includes parsing and type checking. Ten times the states should cost ten times as much.
func BenchmarkLargeMachine(b *testing.B) {
	for _, p := range printers {
		for _, states := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d transitions", p.name, states*20), func(b *testing.B) {
				m := newRandomMachine(rand.New(rand.NewPCG(1, 2)), states, 20, 1)
				source := p.print(m)
				var machines []*fsm.Machine
				for b.Loop() {
					machines = extractSource(b, source)
				}
				p.check(b, m, machines)
			})
		}
	}
}

func TestEndlessCodeEnds(t *testing.T) {
	for name, body := range map[string]string{
		"loop":             `for i := 0; i >= 0; i += 0 {}`,
		"doubling string":  `s := "a"; for range 100 { s += s }; from = append(from, s)`,
		"doubling list":    `for range 100 { from = append(from, from...) }; from = append(from, unknown())`,
		"doubling calls":   `var f func(n int); f = func(n int) { if n > 0 { f(n-1); f(n-1) } }; f(60)`,
		"doubling choices": `s := "a"; for range 100 { if unknown() == "" { s += "b" } else { s += "c" } }; from = append(from, s)`,
	} {
		t.Run(name, func(t *testing.T) {
			machines := extractSource(t, `package p; import "github.com/looplab/fsm"; func unknown() string
				func build() { from := []string{"a"}; `+body+`
				fsm.NewFSM("a", fsm.Events{{Name: "go", Src: from, Dst: "b"}}, nil) }`)
			if len(machines) != 1 || len(machines[0].Unresolved) == 0 {
				t.Errorf("want one machine with an unresolved part, got\n%.500s", describe(machines, ""))
			}
		})
	}
}
