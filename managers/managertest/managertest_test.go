package managertest_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/managertest"
	"github.com/fsmaudit/fsmaudit/managers/waving"
)

// careless runs one task at a time, but takes a failure for a success.
type careless struct {
	managers.Base
	ctx  managers.Context
	next int
}

func (c *careless) OnVertexStarted([]managers.TaskID) error { return c.OnTaskCompleted(-1, true) }

func (c *careless) OnTaskCompleted(index int, _ bool) error {
	if index != c.next-1 || c.next == c.ctx.TaskCount(c.ctx.VertexName()) {
		return nil
	}
	c.next++
	return c.ctx.ScheduleTasks([]int{c.next - 1})
}

func Example() {
	factory := func(ctx managers.Context) managers.Manager { return &careless{ctx: ctx} }
	if failure, failed := errors.AsType[*managertest.Failure](managertest.Simulate(factory, managertest.Options{Cap: 1})); failed {
		fmt.Println(failure.Cause)
		fmt.Println(strings.Join(failure.Trace, "\n"))
	}
	// Output:
	// the cap is 1, but tasks [0 1] are scheduled and unfinished
	// construct
	// Initialize()
	// OnVertexStarted([])
	//   ScheduleTasks([0])
	// OnTaskCompleted(0, false)
	//   ScheduleTasks([1])
}

// scripted is a manager whose callbacks a test fills in.
type scripted struct {
	managers.Base
	ctx                                   managers.Context
	initialize, started, sourceDone, done func(*scripted)
	count                                 int
}

func (s *scripted) run(script func(*scripted)) error {
	if script != nil {
		script(s)
	}
	return nil
}

func (s *scripted) Initialize() error                           { return s.run(s.initialize) }
func (s *scripted) OnVertexStarted([]managers.TaskID) error     { return s.run(s.started) }
func (s *scripted) OnSourceTaskCompleted(managers.TaskID) error { return s.run(s.sourceDone) }
func (s *scripted) OnTaskCompleted(int, bool) error             { return s.run(s.done) }

func (s scripted) factory(ctx managers.Context) managers.Manager {
	s.ctx = ctx
	return &s
}

func (s *scripted) scheduleAll() {
	for index := range s.ctx.TaskCount(s.ctx.VertexName()) {
		_ = s.ctx.ScheduleTasks([]int{index})
	}
}

func TestFaultyManagers(t *testing.T) {
	all := (*scripted).scheduleAll
	plan := func(s *scripted) { _ = s.ctx.PlanReconfiguration() }
	for want, manager := range map[string]scripted{
		"vertex[0]: scheduled before the vertex started": {initialize: all},
		"vertex[0]: scheduled twice":                     {started: all, done: all},
		"vertex[0]: out of range":                        {started: func(s *scripted) { all(s); _ = s.ctx.ScheduleTasks([]int{s.ctx.TaskCount("vertex")}) }},
		"vertex[0] was never scheduled":                  {},
		"never followed by DoneReconfiguring":            {initialize: plan, started: all},
		"called after Initialize":                        {started: plan},
		"PlanReconfiguration was called twice":           {initialize: func(s *scripted) { plan(s); plan(s) }},
		"without an open PlanReconfiguration":            {started: func(s *scripted) { _ = s.ctx.DoneReconfiguring() }},
		"cannot reconfigure without":                     {started: func(s *scripted) { _ = s.ctx.Reconfigure(1, 1) }},
		"do not cover":                                   {initialize: plan, started: func(s *scripted) { _ = s.ctx.Reconfigure(99, 2) }},
		"after a task was scheduled":                     {initialize: plan, started: func(s *scripted) { _ = s.ctx.Reconfigure(1, 1); all(s); _ = s.ctx.Reconfigure(1, 1) }},
		"watched twice":                                  {started: func(s *scripted) { _ = s.ctx.WatchVertex("vertex"); _ = s.ctx.WatchVertex("vertex") }},
		"no such vertex":                                 {started: func(s *scripted) { _ = s.ctx.WatchVertex("z") }},
		`cannot watch for "done"`:                        {started: func(s *scripted) { _ = s.ctx.WatchVertex("vertex", "done") }},
		"panic: runtime error: integer divide by zero":   {started: all, sourceDone: func(s *scripted) { s.count = 1 / s.count }},
	} {
		failure, ok := errors.AsType[*managertest.Failure](managertest.Simulate(manager.factory, managertest.Options{}))
		if !ok || !strings.Contains(failure.Error(), want) {
			t.Errorf("got %v, want %s", failure, want)
		} else if len(failure.Trace) > 8 || failure.Vertex.Tasks > 1 {
			t.Errorf("the run is not shrunk: %v", failure)
		}
	}
}

func TestTheSeedRepeatsTheFailure(t *testing.T) {
	t.Setenv("MANAGERTEST_RUNS", "")
	options := managertest.Options{Payload: "waveSize=17", Cap: 16}
	first, ok := errors.AsType[*managertest.Failure](managertest.Simulate(managers.FactoryOf(waving.New), options))
	if !ok || !strings.Contains(first.Error(), fmt.Sprintf("MANAGERTEST_SEED=%d\nshrunk to 17 tasks", first.Seed)) {
		t.Fatalf("got %v", first)
	}
	t.Setenv("MANAGERTEST_SEED", fmt.Sprint(first.Seed))
	options.Seed = 12345
	if again := managertest.Simulate(managers.FactoryOf(waving.New), options); again == nil || again.Error() != first.Error() {
		t.Errorf("the seed gives\n%v\nwant\n%v", again, first)
	}
}

// observer notes the kinds of disorder that it meets.
type observer struct {
	managers.Manager
	met, seen map[string]bool
}

func (o observer) note(kind string, happened bool) { o.met[kind] = o.met[kind] || happened }

func (o observer) repeats(callback string) bool {
	defer func() { o.seen[callback] = true }()
	return o.seen[callback]
}

func (o observer) OnVertexStarted(completed []managers.TaskID) error {
	o.seen["start"] = true
	o.note("completions at the start", len(completed) > 0)
	return o.Manager.OnVertexStarted(completed)
}

func (o observer) OnEvent(event managers.Event) error {
	o.note("an event before the start", !o.seen["start"])
	o.note("a repeated event", o.repeats("event "+event.Producer.String()))
	return o.Manager.OnEvent(event)
}

func (o observer) OnSourceTaskCompleted(task managers.TaskID) error {
	o.note("a repeated source task", o.repeats(task.String()))
	o.note("a completion before the source's size", !o.seen[task.Vertex])
	return o.Manager.OnSourceTaskCompleted(task)
}

func (o observer) OnVertexStateUpdated(vertex string, state managers.VertexState) error {
	o.seen[vertex] = true
	o.note("a state before the start", !o.seen["start"])
	return o.Manager.OnVertexStateUpdated(vertex, state)
}

func (o observer) OnTaskCompleted(index int, success bool) error {
	o.note("a late failure", !success && o.seen[fmt.Sprint(index)])
	o.note("tasks out of order", success && o.seen[fmt.Sprint(index+1)] && !o.seen[fmt.Sprint(index)])
	o.note("a repeated success", success && o.repeats(fmt.Sprint(index)))
	return o.Manager.OnTaskCompleted(index, success)
}

func TestRunsAreDisorderly(t *testing.T) {
	met := map[string]bool{}
	managertest.Check(t, func(ctx managers.Context) managers.Manager {
		return observer{waving.New(ctx), met, map[string]bool{}}
	}, managertest.Options{Payload: "waitForSources=true"})
	for kind, happened := range met {
		if !happened || len(met) != 9 {
			t.Errorf("no run had %s, or a callback never came: %v", kind, met)
		}
	}
}

type listener struct {
	scripted
	heard map[managers.TaskID]string
}

func (l *listener) OnEvent(event managers.Event) error {
	l.heard[event.Producer] = string(event.Payload)
	return nil
}

func (l *listener) OnSourceTaskCompleted(task managers.TaskID) error {
	if l.heard[task] != "hello" {
		return fmt.Errorf("%s succeeded without its event", task)
	}
	return nil
}

func TestCustomEventsPrecedeSuccess(t *testing.T) {
	managertest.Check(t, func(ctx managers.Context) managers.Manager {
		return &listener{scripted{ctx: ctx, started: (*scripted).scheduleAll}, map[managers.TaskID]string{}}
	}, managertest.Options{Event: func(*rand.Rand, managers.TaskID) managers.Event { return managers.Event{Payload: []byte("hello")} }})
}

func TestBadOptions(t *testing.T) {
	factory := managers.FactoryOf(waving.New)
	twins := func(_ *rand.Rand, v *managertest.Vertex) { v.Sources = []managertest.Source{{Name: "a"}, {Name: "a"}} }
	errs := map[string]error{
		"the factory is nil":   managertest.Simulate(nil, managertest.Options{}),
		"factory returned nil": managertest.Simulate(func(managers.Context) managers.Manager { return nil }, managertest.Options{}),
		"Runs is -1":           managertest.Simulate(factory, managertest.Options{Runs: -1}),
		"a cap of -1":          managertest.Simulate(factory, managertest.Options{Cap: -1}),
		`are called "a"`:       managertest.Simulate(factory, managertest.Options{Adjust: twins}),
	}
	t.Setenv("MANAGERTEST_RUNS", "lots")
	errs["want a positive integer"] = managertest.Simulate(factory, managertest.Options{})
	for want, err := range errs {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARefusedBatchSchedulesNothing(t *testing.T) {
	ctx := managertest.NewContext(managertest.Vertex{Tasks: 3})
	if err := ctx.Start(&scripted{}); err != nil {
		t.Fatal(err)
	}
	if err := ctx.ScheduleTasks([]int{0, 1, 1}); !errors.Is(err, managers.ErrAlreadyScheduled) || ctx.Err() != err {
		t.Errorf("got %v, and Err() = %v", err, ctx.Err())
	}
	if err := ctx.ScheduleTasks([]int{1, 0}); err != nil || !slices.Equal(ctx.Scheduled(), []int{1, 0}) {
		t.Errorf("got %v, %v", ctx.Scheduled(), err)
	}
}
