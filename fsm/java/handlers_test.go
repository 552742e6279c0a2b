package java_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// pick is a handler that picks the next state.
func pick(name, body string) string {
	return "static class " + name + " implements MultipleArcTransition<Door, Event, State> { public State transition(Door d, Event e) {\n" + body + "\n} }\n"
}

func TestReturns(t *testing.T) {
	const members = `State forced, previous; boolean wet; Signal cause;
		State state() { lock(); try { if (forced != null) return forced; return machine.getCurrentState(); } finally { unlock(); } }
		boolean isOpen() { return state() == OPEN; }
		State finish(State last) { switch (last) { case BROKEN: case LOCKED: return last; default: throw new Error(); } }
		enum Hinge { LEFT, RIGHT } Hinge hinge; Hinge hinge() { return hinge; }
		static class Swing extends Event { Hinge side; Hinge side() { return side; } }
		enum Shown { OPEN, SHUT } Shown shown() { return Shown.valueOf(state().name()); }
		void giveUp(String why) { wet = true; throw new Error(why); }
		void unless(boolean fine) { if (fine) return; throw new Error(); }
		static State forever(int n) { return n > 0 ? forever(n - 1) : LOCKED; }
		static class Jam implements SingleArcTransition<Door, Event> { public void transition(Door d, Event e) { d.cause = KICK; } }`
	for _, c := range []struct{ name, body, atOpen, atShut string }{
		{"branches", "if (d.wet) return LOCKED; return e.hard ? BROKEN : OPEN;", "BROKEN LOCKED OPEN", "BROKEN LOCKED OPEN"},
		{"current state", "return d.state();", "OPEN", "SHUT"},
		{"test of the state", "if (d.state() == OPEN) return BROKEN; return LOCKED;", "BROKEN", "LOCKED"},
		{"test in a local", "State s = d.state(); boolean shut = SHUT.equals(s); if (d.wet && shut) return BROKEN; return s;", "OPEN", "BROKEN SHUT"},
		{"test in a helper", "return !d.isOpen() ? LOCKED : BROKEN;", "BROKEN", "LOCKED"},
		{"test by a set", "if (EnumSet.of(OPEN, LOCKED).contains(d.state())) return BROKEN; return LOCKED;", "BROKEN", "LOCKED"},
		{"switch", "switch (d.state()) { case SHUT: d.wet = true; case LOCKED: return BROKEN; default: break; } return OPEN;", "OPEN", "BROKEN"},
		{"switch expression", "return switch (d.state()) { case OPEN, BROKEN -> LOCKED; default -> { yield OPEN; } };", "LOCKED", "OPEN"},
		{"test of the event", "if (e.getType() == KICK) return BROKEN; return LOCKED;", "LOCKED", "LOCKED"},
		{"assertion", "Preconditions.checkState(d.isOpen()); return BROKEN;", "BROKEN", ""},
		{"assertion on a local", "State s = d.wet ? LOCKED : BROKEN; Preconditions.checkState(s != BROKEN); return s;", "LOCKED", "LOCKED"},
		{"assert statement", "State s = d.wet ? LOCKED : BROKEN; assert s == LOCKED; return s;", "LOCKED", "LOCKED"},
		{"helper that throws", "if (d.wet) { d.giveUp(null); return BROKEN; } return LOCKED;", "LOCKED", "LOCKED"},
		{"helper that may throw", "d.unless(d.wet); return BROKEN;", "BROKEN", "BROKEN"},
		{"exit", "if (d.wet) { System.exit(1); return BROKEN; } return LOCKED;", "LOCKED", "LOCKED"},
		{"switch on every constant", "switch (d.hinge) { case LEFT: return OPEN; case RIGHT: return LOCKED; } return BROKEN;", "LOCKED OPEN", "LOCKED OPEN"},
		{"needless default", "switch (d.hinge()) { case LEFT, RIGHT: return LOCKED; default: return BROKEN; }", "LOCKED", "LOCKED"},
		{"switch on a cast event", "switch (((Swing) e).side()) { case LEFT, RIGHT: return LOCKED; } return BROKEN;", "LOCKED", "LOCKED"},
		{"switch on an event's field", "Swing s = (Swing) e; switch (s.side) { case LEFT, RIGHT: return LOCKED; } return BROKEN;", "LOCKED", "LOCKED"},
		{"test of the state's name", `if (d.state().name().equals("OPEN")) return BROKEN; return LOCKED;`, "BROKEN", "LOCKED"},
		{"lost test of the state's name", `if (d.state().toString().startsWith("OP")) return BROKEN; return LOCKED;`, "", ""},
		{"state of another enum", "return d.shown() == Shown.OPEN ? BROKEN : LOCKED;", "BROKEN", "LOCKED"},
		{"switch on some constants", "switch (d.hinge) { case LEFT: return LOCKED; default: return BROKEN; }", "BROKEN LOCKED", "BROKEN LOCKED"},
		{"a test and its opposite", "if (d.wet) return OPEN; if (!d.wet) return LOCKED; return BROKEN;", "LOCKED OPEN", "LOCKED OPEN"},
		{"equal and unequal", "if (d.count == 0) return OPEN; else if (d.count != 0) return LOCKED; return BROKEN;", "LOCKED OPEN", "LOCKED OPEN"},
		{"a flag tested twice", "boolean ok = Policy.probe(); State s = BROKEN; if (ok) s = OPEN; if (!ok) s = LOCKED; return s;", "LOCKED OPEN", "LOCKED OPEN"},
		{"a flag that guards its result", "boolean ok = Policy.probe(); State s = BROKEN; if (ok) s = OPEN; return ok ? s : LOCKED;", "LOCKED OPEN", "LOCKED OPEN"},
		{"a flag that changes", "boolean ok = Policy.probe(); if (ok) return OPEN; ok = Policy.probe(); return ok ? BROKEN : LOCKED;", "BROKEN LOCKED OPEN", "BROKEN LOCKED OPEN"},
		{"flags of one name", "{ boolean ok = Policy.probe(); if (ok) return OPEN; } boolean ok = Policy.probe(); return ok ? BROKEN : OPEN;", "BROKEN OPEN", "BROKEN OPEN"},
		{"overwritten local", "State s = OPEN; if (d.wet) s = LOCKED; else s = BROKEN; return s;", "BROKEN LOCKED", "BROKEN LOCKED"},
		{"narrowed local", "State s = d.wet ? LOCKED : BROKEN; if (s == BROKEN) return OPEN; return s;", "LOCKED OPEN", "LOCKED OPEN"},
		{"helper with an argument", "return d.finish(BROKEN);", "BROKEN", "BROKEN"},
		{"loop and catch", "try { for (Pin p : d.pins) if (p.bent) return BROKEN; } catch (Exception x) { return LOCKED; } return d.previous;", "BROKEN LOCKED", "BROKEN LOCKED"},
		{"recursion", "return forever(d.count);", "LOCKED", "LOCKED"},
		{"returns of a lambda", "d.later(() -> { return BROKEN; }); return LOCKED;", "LOCKED", "LOCKED"},
		{"lost test of the state", "if (Policy.allows(d.state())) return BROKEN; return LOCKED;", "", ""},
		{"lost test, then certainty", "if (Policy.allows(d.state())) d.wet = true; return LOCKED;", "LOCKED", "LOCKED"},
		{"lost test in a flag", "boolean b = false; if (Policy.allows(d.state())) b = true; if (b) return BROKEN; return null;", "", ""},
		{"another variable of the state type", "if (d.previous == LOCKED) return BROKEN; return null;", "", ""},
		{"a mode that is set on entry", "if (d.cause == null) return BROKEN; return null;", "BROKEN", ""},
		{"a mode that is not set yet", "if (d.cause == KICK) return BROKEN; return LOCKED;", "LOCKED", ""},
		{"another machine's state", "return e.other.state();", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			machine := machineOf(t, door(members+pick("Pick", c.body)+`static FACTORY f = START
				.addTransition(OPEN, EnumSet.of(OPEN), PUSH, new Pick()).addTransition(SHUT, EnumSet.of(LOCKED), PUSH, new Pick())
				.addTransition(OPEN, SHUT, KICK, new Jam());`))
			for i, want := range []string{c.atOpen, c.atShut} {
				var states []string
				for _, returned := range machine.Declarations[i].Returns {
					states = append(states, returned.State)
				}
				slices.Sort(states)
				if got := strings.Join(slices.Compact(states), " "); got != want {
					t.Errorf("declaration %d returns %q, want %q", i, got, want)
				}
			}
		})
	}
}

func TestReturnsThroughInheritance(t *testing.T) {
	machine := machineOf(t, door(`static abstract class Base implements MultipleArcTransition<Door, Event, State> {
	final State fallback;
	Base(State fallback) { this.fallback = fallback; }
	public State transition(Door d, Event e) {
		if (d.wet) return fallback;
		return decide(d); }
	State decide(Door d) { return OPEN; } }
static class Hard extends Base { Hard(State s) { super(s); }
	State decide(Door d) { return BROKEN; } }
static FACTORY f = START.addTransition(OPEN, EnumSet.of(OPEN), PUSH, new Hard(LOCKED))
	.addTransition(SHUT, EnumSet.of(OPEN), PUSH, new Hard(SHUT))
	.addTransition(SHUT, EnumSet.of(OPEN), PULL, (d, e) -> LOCKED);`))
	var lines []string
	for _, declaration := range machine.Declarations {
		for _, r := range declaration.Returns {
			lines = append(lines, fmt.Sprint(r.From, " ", r.Event, " ", r.State, " ", r.Pos.Line))
		}
	}
	checkLines(t, strings.Join(lines, "\n"), "OPEN PUSH LOCKED 15\nOPEN PUSH BROKEN 19\nSHUT PUSH SHUT 15\nSHUT PUSH BROKEN 19\nSHUT PULL LOCKED 22")
}

func TestSends(t *testing.T) {
	const others = `-- p/Bell.java --
package p; class Bell {
	enum BellEventType { RING, MUTE }
	static class BellEvent extends AbstractEvent<BellEventType> { BellEvent(int id, BellEventType type) { super(type); } }
	static class Mute extends BellEvent { Mute(Door.State why) { super(0, BellEventType.MUTE); } }
	static class Own { final BellEventType kind; Own(BellEventType k) { kind = k; } BellEventType getType() { return kind; } }
	void ring() { bus.handle(new BellEvent(1, BellEventType.RING)); }
}`
	const members = `Bell bell; void tell(Bell.BellEventType type) { post(new Bell.BellEvent(id, type)); } void post(Object o) { bus.handle(o); }
		static class Alarm implements Runnable { final Door d; Alarm(Door d) { this.d = d; } public void run() { d.tell(Bell.BellEventType.RING); } }
		static class Parent { public void transition(Door d, Event e) { d.tell(Bell.BellEventType.RING); } }`
	for _, c := range []struct{ name, body, want string }{
		{"directly", "d.bus.handle(new Bell.BellEvent(1, Bell.BellEventType.RING));", "RING BellEvent []"},
		{"fixed by its class", "Object o = new Bell.Mute(OPEN); d.bus.handle(o);", "MUTE Mute []"},
		{"told by its getter", "d.bus.dispatch(new Bell.Own(Bell.BellEventType.MUTE));", "MUTE Own []"},
		{"through helpers", "d.tell(d.wet ? Bell.BellEventType.MUTE : Bell.BellEventType.RING);", "MUTE BellEvent [tell post]; RING BellEvent [tell post]"},
		{"inherited", "super.transition(d, e);", "RING BellEvent [tell post]"},
		{"by a collaborator", "d.bell.ring();", "RING BellEvent [ring]"},
		{"in a lambda", "d.pins.forEach(p -> d.bus.handle(new Bell.Mute(OPEN)));", "MUTE Mute []"},
		{"in a thread", "new Thread() { public void run() { d.bus.handle(new Bell.Mute(OPEN)); } }.start();", "MUTE Mute [run]"},
		{"in a thread's lambda", "Thread t = new Thread(() -> d.bus.handle(new Bell.Mute(OPEN))); t.start();", "MUTE Mute []"},
		{"in a thread that never starts", "new Thread(() -> d.bus.handle(new Bell.Mute(OPEN))).getName();", ""},
		{"in a timer's task", "d.timer.schedule(new Alarm(d), 5);", "RING BellEvent [run tell post]"},
		{"from a list", "List<Object> l = new ArrayList<>(); if (d.wet) l.add(new Bell.Mute(OPEN)); for (Object o : l) d.bus.handle(o);", "MUTE Mute []"},
		{"a bare constant", "d.bus.send(KICK);", "KICK  []"},
		{"of unknown type", "d.bus.handle(new AlarmEvent(d));", " AlarmEvent []"},
		{"made but not sent", "d.last = new Bell.Mute(OPEN); LOG.info(new Bell.Mute(OPEN));", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			machine := machineOf(t, door(members+"static class H extends Parent { public void transition(Door d, Event e) {"+c.body+"} }"+
				"static FACTORY f = START.addTransition(OPEN, SHUT, PUSH, new H());")+others)
			var sends []string
			for _, send := range machine.Handlers[0].Sends {
				sends = append(sends, fmt.Sprint(send.Event, " ", send.Carrier, " ", send.Via))
			}
			if got := strings.Join(sends, "; "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if fired := len(machine.Firings) > 0; fired != strings.HasPrefix(c.want, "KICK") {
				t.Errorf("firings: %v", machine.Firings)
			}
		})
	}
}

func TestSummary(t *testing.T) {
	machine := machineOf(t, door(`void finish(State s) {}
static class Base { Base(State s, int n) {} }
static class H extends Base {
	H() { super(State.OPEN, 1 + 2); }
	public void transition(Door door, Event event) {
		LOG.info("x");
		if (LOG.isDebugEnabled()) { dump(); }
		final int count = door.count + 1;
		if (count > MAX) { door.finish(State.BROKEN); } else for (Pin pin : door.pins) pin.drop("a", true);
	} }
static FACTORY f = START.addTransition(OPEN, SHUT, PUSH, new H());`))
	handler := machine.Handlers[0]
	lines := []string{fmt.Sprintf("%s %q %v", handler.Base, handler.BaseArguments, handler.Calls)}
	for _, statement := range handler.Statements {
		lines = append(lines, fmt.Sprint(statement.Line, " ", statement.Shape, " ", statement.Constants))
	}
	checkLines(t, strings.Join(lines, "\n"), `Base ["State.OPEN" "1 + 2"] [finish]
		18 int _ = _ . count + # [1]
		19 if ( _ > # ) [MAX]
		19 _ . finish ( # ) [BROKEN]
		19 for ( Pin _ : _ . pins ) []
		19 _ . drop ( # , # ) ["a" true]`)
}

func TestSendsGoByArguments(t *testing.T) {
	machine := machineOf(t, door(`static class Ring extends Act { final Signal s; Ring(Signal s) { this.s = s; }
	public void transition(Door d, Event e) { d.bus.send(s); } }
static class Then extends Act { final Act next; Then(Act next) { this.next = next; }
	public void transition(Door d, Event e) { d.bus.send(PUSH); next.transition(d, e); } }
static FACTORY f = START.addTransition(OPEN, SHUT, PUSH, new Then(new Ring(KICK)))
	.addTransition(OPEN, SHUT, PULL, new Then(new Ring(PULL)))
	.addTransition(OPEN, SHUT, KICK, new Then(new Act()));
static { for (Signal s : List.of(PULL, KICK)) f = f.addTransition(SHUT, SHUT, s, new Then(new Ring(s))); }`))
	var unsent [][]string
	for _, declaration := range machine.Declarations {
		unsent = append(unsent, declaration.Unsent)
	}
	checkLines(t, fmt.Sprint(unsent), "[[PULL] [KICK] [KICK PULL] []]")
}

func TestDeferredHandlerSendsWhenItRuns(t *testing.T) {
	machine := machineOf(t, door(`Object later;
static class Ring extends Act { final Signal s; Ring(Signal s) { this.s = s; }
	public void transition(Door d, Event e) { d.bus.send(s); } }
static class Save extends Act { final Object next; Save(Object next) { this.next = next; }
	public void transition(Door d, Event e) { d.later = next; } }
static class Saved extends Act {
	public void transition(Door d, Event e) { if (d.later instanceof Act) ((Act) d.later).transition(d, e); } }
static FACTORY f = START.addTransition(LOCKED, SHUT, PUSH, new Saved())
	.addTransition(OPEN, LOCKED, PULL, new Save(new Ring(PULL))).addTransition(OPEN, LOCKED, KICK, new Save(new Ring(KICK)));`))
	var lines []string
	for _, handler := range machine.Handlers {
		line := handler.Name
		for _, send := range handler.Sends {
			line += " " + send.Event
		}
		lines = append(lines, line)
	}
	checkLines(t, strings.Join(lines, "\n"), "Saved PULL KICK\nSave")
}

func TestFlagIsPendingUntilLowered(t *testing.T) {
	for _, c := range []struct{ name, flag, lower, want string }{
		{"lowered on the way", "boolean asked;", "d.asked = false;", "LOCKED"},
		{"never lowered", "boolean asked;", "", "LOCKED SHUT"},
		{"raised at first", "boolean asked = true;", "d.asked = false;", "LOCKED SHUT"},
	} {
		machine := machineOf(t, door(c.flag+"static class Ask extends Act { public void transition(Door d, Event e) { d.asked = true; } }"+
			pick("Answer", "if (d.asked) { "+c.lower+" return BROKEN; } return SHUT;")+`static FACTORY f = START
			.addTransition(SHUT, OPEN, PUSH, new Ask()).addTransition(OPEN, LOCKED, PUSH)
			.addTransition(LOCKED, EnumSet.of(SHUT), PULL, new Answer()).addTransition(SHUT, EnumSet.of(SHUT), PULL, new Answer());`))
		var states []string
		for _, declaration := range machine.Declarations {
			for _, returned := range declaration.Returns {
				if returned.State == "BROKEN" {
					states = append(states, returned.From)
				}
			}
		}
		if got := strings.Join(states, " "); got != c.want {
			t.Errorf("%s: BROKEN is returned at %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOverridingAHookCountsAsCallingTheBase(t *testing.T) {
	machine := machineOf(t, door(`static class Base extends Act { public void transition(Door d, Event e) { hook(d); } void hook(Door d) {} }
static class H extends Base { void hook(Door d) { d.count++; } }
static FACTORY f = START.addTransition(OPEN, SHUT, PUSH, new H());`))
	checkLines(t, fmt.Sprint(machine.Handlers[0].Statements), "[{super . transition ( _ , _ ) [] 12} {_ . count ++ [] 12}]")
}

func TestSingletonEnumIsNamedByItsClass(t *testing.T) {
	machine := machineOf(t, door(`enum Pick implements MultipleArcTransition<Door, Event, State> { INSTANCE;
	public State transition(Door d, Event e) { return BROKEN; } }
static FACTORY f = START.addTransition(OPEN, EnumSet.of(SHUT), PUSH, Pick.INSTANCE);`))
	if d := machine.Declarations[0]; d.Handler != "Pick" || len(d.Returns) != 1 || d.Returns[0].State != "BROKEN" {
		t.Errorf("got %s, which returns %v", d.Handler, d.Returns)
	}
}
