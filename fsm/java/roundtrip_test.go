package java_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// A printer writes a random machine as Java, in random spellings, and keeps what it means.
type printer struct {
	random         *rand.Rand
	states, events int
	members        strings.Builder
	want           []fsm.Transition
}

func randomMachine(seed uint64, states, declarations int) (source string, want []fsm.Transition) {
	p := &printer{random: rand.New(rand.NewPCG(seed, 1)), states: states, events: 1 + min(states, 30)}
	var calls []string
	for range declarations {
		calls = append(calls, p.declaration())
	}
	const start = "new StateMachineFactory<M, State, Signal, Event>(State.S0)"
	body := "static Object f = " + start + strings.Join(calls, "\n") + ".installTopology();"
	switch seed % 3 {
	case 1:
		body = "static Object f = " + start + "; static { f = f" + strings.Join(calls, ";\nf = f") + "; }"
	case 2:
		body = "Object build() { var f = " + start + "; f = f" + strings.Join(calls, ";\nf = f") + "; return f; }"
	}
	for i := range 5 {
		fmt.Fprintf(&p.members, "static class H%d { State transition(M m, Event e) { return m.machine.getCurrentState(); } }\n", i)
		fmt.Fprintf(&p.members, "static final H%d HOOK%[1]d = new H%[1]d();\n", i)
	}
	return fmt.Sprintf("package p; import static p.M.State.*; import static p.M.Signal.*;\nclass M { StateMachine machine;\nenum State { %s }\nenum Signal { %s }\n%s%s\n}",
		strings.Join(numbered("S", 0, states), ", "), strings.Join(numbered("E", 0, p.events), ", "), p.members.String(), body), p.want
}

func numbered(prefix string, from, to int) (names []string) {
	for i := from; i < to; i++ {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func (p *printer) oneOf(spellings ...string) string { return spellings[p.random.IntN(len(spellings))] }

// constants returns one constant or, if asSet, a run of up to three.
func (p *printer) constants(enum, prefix string, count int, asSet bool) (source string, names []string) {
	first := p.random.IntN(count)
	if !asSet {
		name := fmt.Sprint(prefix, first)
		return p.oneOf("", enum+".", "M."+enum+" . ", "/* , */ ") + name, []string{name}
	}
	names = numbered(prefix, first, min(count, first+1+p.random.IntN(3)))
	source = p.oneOf("EnumSet.of("+strings.Join(names, ",\n")+")", "EnumSet.range("+names[0]+", "+names[len(names)-1]+")")
	if p.random.IntN(3) == 0 {
		field := fmt.Sprint("SET", p.members.Len())
		fmt.Fprintf(&p.members, "static final Set<%s> %s = %s;\n", enum, field, source)
		source = field
	}
	return source, names
}

func (p *printer) declaration() string {
	form := p.random.IntN(4)
	from, froms := p.constants("State", "S", p.states, false)
	to, targets := p.constants("State", "S", p.states, form == 0)
	on, events := p.constants("Signal", "E", p.events, form == 1)
	handler, hook := "", ""
	if number := p.random.IntN(5); form == 0 || p.random.IntN(3) > 0 {
		handler = fmt.Sprint("H", number)
		hook = ", " + p.oneOf("new "+handler+"()", fmt.Sprint("HOOK", number))
	}
	for _, event := range events {
		for _, target := range targets {
			p.want = append(p.want, fsm.Transition{From: froms[0], Event: event, To: target, Handler: handler})
		}
	}
	return ".addTransition" + p.oneOf("", "\n", " // (\n") + "(" + from + ", " + to + ", " + on + hook + ")"
}

func checkRoundTrip(t *testing.T, seed uint64, states, declarations int) {
	source, want := randomMachine(seed, states, declarations)
	machine := machineOf(t, "-- p/M.java --\n"+source)
	got := machine.Transitions()
	for i := range got {
		got[i].Kind, got[i].Pos = "", fsm.Position{}
	}
	if !slices.Equal(got, want) || len(machine.Declarations) != declarations || len(machine.Unresolved) > 0 || !slices.Equal(machine.Initial, []string{"S0"}) {
		t.Fatalf("seed %d: got %d declarations and %d transitions, want %d and %d; unresolved: %v",
			seed, len(machine.Declarations), len(got), declarations, len(want), machine.Unresolved)
	}
}

func TestRandomMachinesComeBackUnchanged(t *testing.T) {
	for seed := range uint64(150) {
		checkRoundTrip(t, seed, 1+int(seed%11), 1+int(seed%29))
	}
}

func TestHugeMachine(t *testing.T) {
	for seed := range uint64(3) {
		checkRoundTrip(t, seed, 1000, 20_000)
	}
}

func BenchmarkMachine(b *testing.B) {
	for _, declarations := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(declarations), func(b *testing.B) {
			source, _ := randomMachine(0, declarations/20, declarations)
			path := save(b, b.TempDir(), "p/M.java", []byte(source))
			for b.Loop() {
				extract(b, path)
			}
		})
	}
}

// BenchmarkTree has one machine among many files that need no parsing.
func BenchmarkTree(b *testing.B) {
	dir := b.TempDir()
	source, _ := randomMachine(0, 10, 100)
	paths := []string{save(b, dir, "p/M.java", []byte(source))}
	filler := []byte("class C {\n" + strings.Repeat("  Table addTable(Transaction t) { return tables.add(t); }\n", 150) + "}\n")
	for i := range 2000 {
		paths = append(paths, save(b, dir, fmt.Sprintf("q%d/C%d.java", i%50, i), filler))
	}
	b.SetBytes(int64(2000 * len(filler)))
	for b.Loop() {
		extract(b, paths...)
	}
}

// FuzzExtract looks for code that parses and then breaks the analysis.
func FuzzExtract(f *testing.F) {
	f.Add(door("static FACTORY f = START; static { for (State s : State.values()) if (s != OPEN || X.y()) f = f.addTransition(s, EnumSet.range(OPEN, s), PUSH, new Pick()); }" +
		pick("Pick", "State s = d.machine.getCurrentState(); l: while (d.a) { try { switch (s) { case OPEN -> { break l; } default -> s = SHUT; } } finally { d.bus.handle(new Event(KICK)); } } return s;")))
	source, _ := randomMachine(2, 3, 5)
	f.Add(source)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, source string) {
		for _, problem := range extract(t, save(t, dir, "p/Door.java", []byte(source))).Problems {
			if strings.HasPrefix(problem.Message, "internal error") {
				t.Fatal(problem.Message)
			}
		}
	})
}
