package java_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
)

const (
	push = ".addTransition(OPEN, SHUT, PUSH)"
	pull = ".addTransition(SHUT, OPEN, PULL)"
	both = "Door [SHUT]\nOPEN PUSH SHUT\nSHUT PULL OPEN"
)

func TestWaysToBuild(t *testing.T) {
	checkOutlines(t, []outlineCase{
		{"chain", door("static FACTORY f = START" + push + "// " + push + "\n/*" + push + "*/" + pull + ".installTopology();"), both},
		{"static block", door("static final FACTORY f; static { FACTORY g = START; g = g" + push + "; g = g" + pull + "; f = g.installTopology(); }"), both},
		{"field, then block", door("static FACTORY f = START" + push + "; static { more(); } static void more() { f = f" + pull + "; }"), both},
		{"instance field", door("final FACTORY f = START" + push + pull + "; Door() {} Door(int i) {}"), both},
		{"constructors", door("Door() { this(1); } Door(int i) { machine = build().make(this); } FACTORY build() { return START" + push + pull + "; }"), both},
		{"method that nothing calls", door("void init(Conf c) { if (c == null) throw new Error(); var f = START" + push + "; machine = f" + pull + ".make(this); }"), both},
		{"lazily", door("static FACTORY f; static FACTORY get() { if (f == null) { f = START" + push + pull + "; } return f; }"), both},
		{"helpers", door("static FACTORY f = b(a(START)); static FACTORY a(FACTORY f) { return f" + push + "; } static FACTORY b(FACTORY f) { return f" + pull + "; }"), both},
		{"function", door("static UnaryOperator<FACTORY> more = f -> f" + pull + "; static FACTORY f = more.apply(START" + push + ");"), both},
		{"own addTransition", door("static FACTORY f = START; static { addTransition(OPEN, SHUT); }" +
			"static void addTransition(State a, State b) { f = f.addTransition(a, b, PUSH); }"), "Door [SHUT]\nOPEN PUSH SHUT"},
		{"helper in another file", door("static FACTORY f = Edges.all(START);") + expand(`-- p/Edges.java --
			package p; import p.Door.*; import static p.Door.State.*; import static p.Door.Signal.*;
			class Edges { static FACTORY all(FACTORY f) { return f`+push+pull+"; } }"), both},
		{"generic helper", door(`static FACTORY f = ignore(create(SHUT), OPEN, KICK);
			static <O, S, T, E> StateMachineFactory<O, S, T, E> create(S s) { return new StateMachineFactory<O, S, T, E>(s); }
			static <O, S, T, E> StateMachineFactory<O, S, T, E> ignore(StateMachineFactory<O, S, T, E> f, S s, T t) { return f.addTransition(s, s, t); }`),
			"Door [SHUT]\nOPEN KICK OPEN"},
		{"subclass", door("static class Mine extends FACTORY { Mine() { super(SHUT); } FACTORY basics() { return addTransition(OPEN, SHUT, PUSH); } }" +
			"static FACTORY f = new Mine().basics()" + pull + ";"), both},
		{"renamed copy", door("static Object f = new Arcs<Door, State, Signal, Event>(SHUT)" + push + pull + ".installTopology();"), both},
		{"copy that changes in place", door("static final FACTORY f = START; static { f"+push+"; f"+pull+"; }") + `-- p/StateMachineFactory.java --
			package p; class StateMachineFactory<O, S, T, E> {
				StateMachineFactory(S initial) {}
				StateMachineFactory<O, S, T, E> addTransition(S a, S b, T t) { return this; } }`, both},
		{"supplier", door("static Supplier<FACTORY> f = () -> START" + push + pull + ";"), both},
		{"reduce", door("static FACTORY f = Stream.of(OPEN, LOCKED).reduce(START, (g, s) -> g.addTransition(s, SHUT, PUSH), (a, b) -> a);"),
			"Door [SHUT]\nOPEN PUSH SHUT, LOCKED PUSH SHUT"},
		{"enum constants", door("enum Kind { A(START" + push + "), B(START" + pull + "); Kind(FACTORY f) {} }"),
			"Kind.A [SHUT]\nOPEN PUSH SHUT\nKind.B [SHUT]\nSHUT PULL OPEN"},
		{"inherited from a jar", door("static class Gate extends Base { FACTORY f = inherited" + push + "; }"), "Gate []\nOPEN PUSH SHUT\n" +
			"? cannot resolve the factory inherited; its initial state and earlier transitions are missing"},
		{"other libraries", door("static Object f = new Graph(SHUT)" + push + "; void m(Builder b) { b" + pull + "; }"), ""},
	})
}

func TestLoopsAndConditions(t *testing.T) {
	block := func(name, statements, want string) outlineCase {
		return outlineCase{name, door("static FACTORY f = START; record Row(State from, Signal on, State to) {} static { " + statements + " }"), "Door [SHUT]\n" + want}
	}
	const kick, three = "f = f.addTransition(s, BROKEN, KICK);", "OPEN KICK BROKEN, SHUT KICK BROKEN, LOCKED KICK BROKEN"
	checkOutlines(t, []outlineCase{
		block("values", "for (State s : State.values()) { if (s == BROKEN) continue; "+kick+" }", three),
		block("counted", "State[] all = State.values(); for (int i = 0; i < all.length - 1; i++) { State s = all[i]; "+kick+" }", three),
		block("switch", "for (State s : State.values()) switch (s) { case BROKEN: break; default: "+kick+" }", three),
		block("forEach", "EnumSet.of(LOCKED, OPEN, SHUT).forEach(s -> "+kick[:len(kick)-1]+");", three),
		block("rows", "for (Row r : List.of(new Row(OPEN, PUSH, SHUT), new Row(SHUT, PULL, OPEN))) f = f.addTransition(r.from(), r.to, r.on());",
			"OPEN PUSH SHUT, SHUT PULL OPEN"),
		block("map", "Map<State, Signal> m = new EnumMap<>(State.class); m.put(OPEN, PUSH); m.put(OPEN, KICK);"+
			"for (var e : m.entrySet()) f = f.addTransition(e.getKey(), SHUT, e.getValue());", "OPEN KICK SHUT"),
		block("a later round overrides", "for (State s : List.of(OPEN, SHUT)) { "+kick+" if (s == OPEN) f = f.addTransition(SHUT, SHUT, KICK); }",
			"OPEN KICK BROKEN\nSHUT KICK SHUT\nSHUT KICK BROKEN"),
		block("branches", "if (Config.soft()) f = f"+push+"; else f = f.addTransition(OPEN, LOCKED, PUSH); f = f"+pull+";",
			"OPEN PUSH SHUT if Config.soft()\nOPEN PUSH LOCKED if !Config.soft()\nSHUT PULL OPEN"),
		block("a check that throws is no guard", "if (Config.bad()) throw new Error(); f = f"+push+";", "OPEN PUSH SHUT"),
		block("unknown loop", "for (State s : Config.states()) "+kick, "? cannot resolve the source state s"),
		block("unknown choice", "f = f.addTransition(OPEN, Config.soft() ? SHUT : LOCKED, PUSH);",
			"? cannot resolve the target state Config.soft() ? SHUT : LOCKED: it is chosen at run time"),
		block("dropped result", "f = f"+push+"; f"+pull+";",
			"OPEN PUSH SHUT\n? addTransition returns a new factory and this result is not kept, so the transition is left out"),
		block("through unknown code", "f = Plugins.extend(f"+push+"); f = f"+pull+";",
			"OPEN PUSH SHUT\nSHUT PULL OPEN\n? the factory passes through extend, which could not be followed; transitions that it adds are missing"),
		{"early return", door("static FACTORY f(boolean small) { var f = START" + push + "; if (small) return f; return f" + pull + "; }"),
			"Door [SHUT]\nOPEN PUSH SHUT\nSHUT PULL OPEN if !small"},
		{"property of the enum", `class Door { enum S { A(false), B(true); final boolean last; S(boolean l) { last = l; } boolean isLast() { return last; } }
			static Object f() { var f = new StateMachineFactory<>(S.A); for (S s : S.values()) if (!s.isLast()) f = f.addTransition(s, S.B, E.X); return f; } }`,
			"Door [A]\nA X B"},
		{"factory from elsewhere", door("static FACTORY more(FACTORY f) { return f" + push + "; }"), "Door []\nOPEN PUSH SHUT\n" +
			"? cannot resolve the factory f: it depends on the parameter f of more; its initial state and earlier transitions are missing"},
	})
}

func TestSeveralMachines(t *testing.T) {
	checkOutlines(t, []outlineCase{
		{"fields", door("static FACTORY a = START" + push + ", b = START" + pull + "; static class Latch { static FACTORY c = START" + push + "; }"),
			"Door.a [SHUT]\nOPEN PUSH SHUT\nDoor.b [SHUT]\nSHUT PULL OPEN\nLatch [SHUT]\nOPEN PUSH SHUT"},
		{"methods", door("FACTORY a() { return START" + push + "; } FACTORY b() { var f = START" + pull + "; return f; }"),
			"Door.a [SHUT]\nOPEN PUSH SHUT\nDoor.b [SHUT]\nSHUT PULL OPEN"},
		{"common start", door("static FACTORY base = START" + push + ";\nstatic FACTORY a = base" + pull + ";\nstatic FACTORY b = base.addTransition(OPEN, OPEN, KICK);"),
			"Door.a [SHUT]\nOPEN PUSH SHUT\nSHUT PULL OPEN\nDoor.b [SHUT]\nOPEN PUSH SHUT\nOPEN KICK OPEN"},
		{"a subclass replaces a cell", door("static FACTORY f = START" + push + pull + ".installTopology();" +
			"static class Stuck extends Door { FACTORY g = f.addTransition(OPEN, OPEN, PUSH); }"), both + "\nStuck [SHUT]\nSHUT PULL OPEN\nOPEN PUSH OPEN"},
		{"directives", door("//fsmaudit:machine name=Front\nstatic FACTORY a = START" + push + ";\nstatic FACTORY b = START" + pull + "; //fsmaudit:notmachine\n" +
			"static FACTORY c = START" + pull + ";"), "Front [SHUT]\nOPEN PUSH SHUT\nDoor.c [SHUT]\nSHUT PULL OPEN"},
		{"unknown final state", door("//fsmaudit:machine final=SHUT,GONE\nstatic FACTORY a = START" + push + ";"),
			"Door [SHUT]\nOPEN PUSH SHUT\n? fsmaudit:machine names the final state GONE, which the machine does not have"},
	})
}

func TestStartsAndBypasses(t *testing.T) {
	for _, c := range []struct{ use, want string }{
		{"machine = f.make(this);", "[SHUT] closed=true []"},
		{"machine = f.make(this, OPEN);", "[OPEN] closed=true []"},
		{"machine = saved == null ? f.make(this) : f.make(this, LOCKED);", "[SHUT LOCKED] closed=true []"},
		{"machine = f.make(this, saved);", `[SHUT] closed=false [""]`},
		{"machine = f.make(this); machine.setCurrentState(BROKEN);", `[SHUT] closed=false ["BROKEN"]`},
	} {
		machine := machineOf(t, door("static FACTORY f = START"+push+"; Door(State saved) { "+c.use+" }"))
		var entries []string
		for _, entry := range machine.OutsideEntries {
			entries = append(entries, entry.State)
		}
		if got := fmt.Sprintf("%v closed=%t %q", machine.Initial, machine.Closed, entries); got != c.want {
			t.Errorf("%s: got %s, want %s", c.use, got, c.want)
		}
	}
}

func TestStartsInOtherFiles(t *testing.T) {
	for user, want := range map[string]string{
		"class U { Object m = Door.f.make(null); }":                              "[SHUT] closed=true",
		"class U extends Door { U() { machine = f.make(this, State.LOCKED); } }": "[SHUT LOCKED] closed=true",
		"class U { Object m(Door.State s) { return Door.f.make(null, s); } }":    "[SHUT] closed=false",
		"class U { Object m(Door d, int n) { return parts.make(d, n); } }":       "[SHUT] closed=true",
	} {
		machine := machineOf(t, door("static FACTORY f = START"+push+";")+"-- p/U.java --\npackage p; "+user)
		if got := fmt.Sprintf("%v closed=%t", machine.Initial, machine.Closed); got != want {
			t.Errorf("%s: got %s, want %s", user, got, want)
		}
	}
}

func TestModel(t *testing.T) {
	_, paths := write(t, door(`//fsmaudit:machine final=BROKEN
static FACTORY
  f = START
  .addTransition(OPEN, OPEN, PULL) //nolint:fsmrepeat
  .
  addTransition
  (OPEN, OPEN, KICK, new Act(OPEN,
      "x"))
  .addTransition(SHUT, EnumSet.of(OPEN), PULL, new Act());`))
	result := extract(t, paths...)
	machine := result.Machines[0]
	got := fmt.Sprintln(machine.Package, machine.Style, machine.Pos.Line, machine.Final, machine.StateEnum, machine.EventEnum.Name)
	for _, d := range machine.Declarations {
		got += fmt.Sprintln(d.Pos.Line, d.Pos.Column, d.Transitions[0].Kind, d.HandlerArguments)
	}
	for _, comment := range result.Comments {
		got += fmt.Sprintln(comment.Pos.Line, comment.OwnLine, comment.Text)
	}
	checkLines(t, got+".", `p statemachinefactory 13 [BROKEN] {p.Door.State [OPEN SHUT LOCKED BROKEN]} p.Door.Signal
		14 4 ignore []
		16 3 normal [OPEN "x"]
		19 4 dynamic []
		11 true //fsmaudit:machine final=BROKEN
		14 false //nolint:fsmrepeat
		.`)
	if !slices.ContainsFunc(machine.Handlers, func(h fsm.Handler) bool { return h.Name == "Act" && h.Pos.Line == 9 && h.EndLine == 9 }) {
		t.Errorf("handlers: %+v", machine.Handlers)
	}
}
