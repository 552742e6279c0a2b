package java_test

import "testing"

func TestSets(t *testing.T) {
	events := func(name, members, set, want string) outlineCase {
		return outlineCase{name, door(members + "static FACTORY f = START.addTransition(OPEN, OPEN, " + set + ");"), "Door [SHUT]\n" + want}
	}
	const all, two = "OPEN PUSH OPEN, OPEN PULL OPEN, OPEN KICK OPEN", "OPEN PUSH OPEN, OPEN PULL OPEN"
	checkOutlines(t, []outlineCase{
		events("of, with a repeat", "", "EnumSet.of(PUSH, Signal.PULL, Door.Signal.PUSH)", two),
		events("qualified", "", "java.util.EnumSet.<Signal>of(p.Door.Signal.PUSH, PULL)", two),
		events("allOf", "", "EnumSet.allOf(Signal.class)", all),
		events("complementOf", "", "EnumSet.complementOf(EnumSet.of(KICK))", two),
		events("complement of none", "", "EnumSet.complementOf(EnumSet.noneOf(Signal.class))", all),
		events("range", "", "EnumSet.range(PUSH, PULL)", two),
		events("named", "static final Signal FIRST = PUSH; static final Set<Signal> A = EnumSet.of(FIRST, PULL), B = A;", "B", two),
		events("wrapped", "", "Collections.unmodifiableSet(new HashSet<>(Arrays.asList(Signal.values())))", all),
		events("Guava", "", "Sets.difference(ImmutableSet.of(PUSH, PULL, KICK), Set.of(KICK))", two),
		events("builder", "", "ImmutableSet.<Signal>builder().add(PUSH).add(PULL, KICK).build()", all),
		events("static block", "static final Set<Signal> S = EnumSet.allOf(Signal.class); static { S.remove(KICK); LOG.info(\"{}\", S); }", "S", two),
		events("double braces", "", "new HashSet<Signal>() {{ add(PUSH); add(PULL); }}", two),
		events("variadic helper", `static Set<Signal> allBut(Signal... skipped) {
			Set<Signal> s = EnumSet.allOf(Signal.class);
			for (Signal x : skipped) s.remove(x);
			return s; }`, "allBut(KICK)", two),
		events("stream", "", "Arrays.stream(Signal.values()).filter(s -> s != KICK).collect(Collectors.toSet())", two),
		events("in part", "", "EnumSet.of(PUSH, Config.signal())", "OPEN PUSH OPEN\n? cannot resolve the event EnumSet.of(PUSH, Config.signal())"),
		events("changed at run time", "static Set<Signal> S = EnumSet.of(PUSH); static { if (Config.rough()) S.add(KICK); }", "S",
			"? cannot resolve the event S: what the set holds is decided at run time"),
		events("handed to unknown code", "static Set<Signal> S = EnumSet.of(PUSH); static { Config.extend(S); }", "S",
			"? cannot resolve the event S: what the set holds is decided at run time"),
		events("circular", "static final Set<Signal> A = Door.B, B = Door.A;", "A", "? cannot resolve the event A: A is defined in terms of itself"),
		events("endless recursion", "static Set<Signal> s() { return s(); }", "s()", "? cannot resolve the event s()"),
		events("no such constant", "", "Signal.KNOCK", "? cannot resolve the event Signal.KNOCK: Signal has no constant KNOCK"),
		events("constant of another class", "", "Defaults.SIGNAL",
			"? cannot resolve the event Defaults.SIGNAL: it is a constant of Defaults, whose source was not found"),
	})
}

func TestHandlerNames(t *testing.T) {
	handlers := func(name, members, first, second, want1, want2 string) outlineCase {
		return outlineCase{name, door(members + "static FACTORY f = START.addTransition(OPEN, SHUT, PUSH, " + first +
			").addTransition(SHUT, OPEN, PULL, " + second + ");"), "Door [SHUT]\nOPEN PUSH SHUT " + want1 + "\nSHUT PULL OPEN " + want2}
	}
	const anonymous = "new SingleArcTransition<Door, Event>() { public void transition(Door d, Event e) {} }"
	checkOutlines(t, []outlineCase{
		handlers("new and constant", "static final SingleArcTransition<Door, Event> A = new Act();", "new Act()", "A", "Act", "Act"),
		handlers("from a method, and null", "static Act act() { return new Act(); }", "(Act) act()", "null", "Act", ""),
		handlers("unnamed", "", anonymous, "(d, e) -> {}", "anonymous@OPEN.PUSH", "lambda@SHUT.PULL"),
		handlers("named by their fields", "static Object A = "+anonymous+", B = (d, e) -> {};", "A", "B", "A", "B"),
		handlers("named by their method", "static Hook say(String s) { return (d, e) -> d.say(s); }", `say("a")`, `say("b")`, "say()", "say()"),
		handlers("method references", "void slam(Event e) {}", "Door::slam", "Hinges::creak", "slam", "Hinges::creak"),
		handlers("enum constants", "enum Hooks { A, B { void x() {} } }", "Hooks.A", "Hooks.B", "A", "B"),
		handlers("namesakes", "static class Inner { static class Act {} }", "new Act()", "new Inner.Act()", "Act", "Inner.Act"),
		handlers("wrappers", "", "new Saving(new Act())", "new Saving(null, OPEN)", "Saving", "Saving"),
		handlers("unknown", "", "new Act()", "Hooks.find(1)", "Act", "Hooks.find(1)\n? cannot resolve the handler Hooks.find(1)"),
	})
}

func TestNamesInOtherFiles(t *testing.T) {
	const every = `class Door { static Object f = new StateMachineFactory<Door, State, Signal, Event>(State.A)
		.addTransition(State.A, State.A, EnumSet.allOf(Signal.class)); }` + "\n"
	const right, wrong = "public enum Signal { RIGHT }\n", "public enum Signal { WRONG }\n"
	const found = "Door [A]\nA RIGHT A"
	checkOutlines(t, []outlineCase{
		{"import beats the package", "package p; import b.Signal;" + every +
			"-- a/Signal.java --\npackage a;" + wrong + "-- b/Signal.java --\npackage b;" + right + "-- p/Signal.java --\npackage p;" + wrong, found},
		{"package beats a wildcard", "package p; import a.*;" + every + "-- a/Signal.java --\npackage a;" + wrong + "-- p/Signal.java --\npackage p;" + right, found},
		{"wildcard", "package p; import b.*;" + every + "-- a/Signal.java --\npackage a;" + wrong + "-- b/Signal.java --\npackage b;" + right, found},
		{"nested", "package p; import b.Types.Signal;" + every + "-- b/Types.java --\npackage b; class Types {" + right + "}", found},
		{"inherited", "package p; class Outer extends Base {" + every + "}\n-- p/Base.java --\npackage p; class Base {" + right + "}", found},
		{"in the file of another class", "package p;" + every + "-- p/Types.java --\npackage p; class Types {} " + right, found},
		{"outside its package's folder", "package p; import b.Signal;" + every + "-- misc/Signal.java --\npackage b;" + right, found},
		{"no package", "-- Door.java --\n" + every + "-- Signal.java --\n" + right + "-- other/Signal.java --\n" + wrong, found},
		{"nearest of two copies", "-- v2/p/Door.java --\npackage p;" + every + "-- v1/p/Signal.java --\npackage p;" + wrong +
			"-- v2/p/Signal.java --\npackage p;" + right, found},
		{"no source for allOf", "package p; import gen.Signal;" + every + "-- a/Signal.java --\npackage a;" + wrong,
			"Door [A]\n? cannot resolve the event EnumSet.allOf(Signal.class): the source of the enum Signal was not found"},
		{"generated enums", `package p;
			import gen.Protos; import gen.Signal; import static gen.Protos.State.*; import static gen.Signal.*;
			import static gen.Signal.KICK; import static java.util.EnumSet.of;
			class Door { static Object f = new StateMachineFactory<Door, Protos.State, Signal, Event>(SHUT)
				.addTransition(SHUT, Protos.State.OPEN, of(PULL, KICK, Signal.PUSH)); }`,
			"Door [SHUT]\nSHUT PULL OPEN, SHUT KICK OPEN, SHUT PUSH OPEN"},
		{"constants of another class", "package p; import static q.Shared.*; import q.Shared;" + `
			class Door { static Object f = new StateMachineFactory<>(S.A).addTransition(S.A, S.B, LATE, Shared.HOOK); }
-- q/Shared.java --
			package q; public interface Shared { enum S { A, B } enum E { X, Y } Set<E> LATE = EnumSet.allOf(E.class); Object HOOK = new Note(); }`,
			"Door [A]\nA X B Note, A Y B Note"},
		{"classes that extend each other", door(`static class A extends B {} static class B extends A {}
			static FACTORY f = START.addTransition(OPEN, EnumSet.of(SHUT), PUSH, new A());`), "Door [SHUT]\nOPEN PUSH SHUT A"},
	})
}

func TestSiblingSourceRoots(t *testing.T) {
	_, paths := write(t, `-- apps/app/src/main/java/p/Door.java --
package p; import api.Signal; import gen.State;
class Door { static Object f = new StateMachineFactory<>(State.A).addTransition(State.A, EnumSet.allOf(State.class), Signal.X, Signal.HOOK); }
-- libs/api/src/main/java/api/Signal.java --
package api; public enum Signal { X; static Object HOOK = new Hook(); }
-- apps/app/target/generated-sources/java/gen/State.java --
package gen; public enum State { A, B }
-- libs/api/src/main/java/api/Other.java --
package api; class Other { static Object f = new StateMachineFactory<>(S.A).addTransition(S.A, S.A, E.X); }
-- pom.xml --
`)
	checkLines(t, outline(extract(t, paths[0])), "Door [A]\nA X A Hook, A X B Hook")
}
