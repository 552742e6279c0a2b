package host_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/host"
	"github.com/fsmaudit/fsmaudit/managers/shuffle"
	"github.com/fsmaudit/fsmaudit/managers/waving"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func nothing(context.Context, *host.Attempt) error { return nil }

func await(_ context.Context, attempt *host.Attempt) error { return attempt.WaitForInputs() }

func from(source string) []managers.Edge { return []managers.Edge{{Source: source}} }

// scripted logs its callbacks, and runs the script that it has for a callback.
type scripted struct {
	ctx     managers.Context
	log     *[]string
	scripts scripts
}

type scripts map[string]func(managers.Context) error

func (s scripts) factory(log *[]string) managers.Factory {
	return func(ctx managers.Context) managers.Manager { return scripted{ctx, log, s} }
}

func (s scripted) call(name, details string) error {
	*s.log = append(*s.log, name+details)
	if script := s.scripts[name]; script != nil {
		return script(s.ctx)
	}
	return nil
}

func (s scripted) Initialize() error { return s.call("initialize", "") }

func (s scripted) OnRootInputInitialized(input string, splits int) error {
	return s.call("input", fmt.Sprint(" ", input, " ", splits))
}

func (s scripted) OnVertexStarted(completed []managers.TaskID) error {
	return s.call("start", fmt.Sprint(" ", completed))
}

func (s scripted) OnSourceTaskCompleted(task managers.TaskID) error {
	return s.call("source", " "+task.String())
}

func (s scripted) OnTaskCompleted(index int, success bool) error {
	return s.call("task", fmt.Sprint(" ", index, success))
}

func (s scripted) OnEvent(event managers.Event) error {
	return s.call("event", fmt.Sprintf(" %s %s", event.Producer, event.Payload))
}

func (s scripted) OnVertexStateUpdated(vertex string, state managers.VertexState) error {
	return s.call("state", fmt.Sprint(" ", vertex, " ", state))
}

func schedule(indexes ...int) func(managers.Context) error {
	return func(ctx managers.Context) error {
		_ = ctx.ScheduleTasks(indexes) // Dropping the refusal must not help.
		return nil
	}
}

func TestLifecycle(t *testing.T) {
	var log []string
	dag := []host.Vertex{
		{Name: "a", Tasks: 1, Run: func(_ context.Context, attempt *host.Attempt) error {
			return attempt.Send("b", managers.Event{Payload: []byte("hello")})
		}},
		{
			Name: "b", Tasks: managers.UnknownCount, Inputs: from("a"),
			RootInputs: []host.RootInput{{Name: "files", Initialize: func(context.Context) (int, error) { return 1, nil }}},
			Manager: scripts{"start": func(ctx managers.Context) error {
				return errors.Join(ctx.WatchVertex("a"), ctx.ScheduleTasks([]int{0}))
			}}.factory(&log),
			Run: func(_ context.Context, attempt *host.Attempt) error {
				if attempt.Number == 1 {
					panic("once")
				}
				return nil
			},
		},
	}
	if err := host.Run(t.Context(), dag, host.Options{Parallelism: 1}); err != nil {
		t.Fatal(err)
	}
	want := "initialize; input files 1; start []; state a configured; state a running; " +
		"event a[0] hello; source a[0]; state a succeeded; task 0 false; task 0 true"
	if got := strings.Join(log, "; "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestStartCarriesEarlierSuccesses(t *testing.T) {
	var log []string
	dag := []host.Vertex{{Name: "a", Tasks: 2, Run: nothing}, {
		Name: "b", Tasks: managers.UnknownCount, Inputs: from("a"), Run: nothing,
		Manager: scripts{
			"initialize": func(ctx managers.Context) error { return ctx.WatchVertex("a", managers.Succeeded) },
			"state":      func(ctx managers.Context) error { return ctx.Reconfigure(0, 1) },
		}.factory(&log),
	}}
	err := host.Run(t.Context(), dag, host.Options{Parallelism: 1})
	if got := strings.Join(log, "; "); err != nil || got != "initialize; state a succeeded; start [a[0] a[1]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestManagerFaults(t *testing.T) {
	errOwn := errors.New("own")
	for _, test := range []struct {
		scripts scripts
		is      error
		text    string
	}{
		{scripts{"initialize": schedule(1)}, managers.ErrNotStarted, "task v[1]"},
		{scripts{"start": schedule(0, 1), "task": schedule(1)}, managers.ErrAlreadyScheduled, "task v[1]"},
		{scripts{"start": schedule(2)}, managers.ErrOutOfRange, "task v[2]"},
		{scripts{"start": schedule(-1)}, managers.ErrOutOfRange, "task v[-1]"},
		{scripts{"start": schedule(0)}, host.ErrStalled, "task v[1] was never scheduled"},
		{scripts{"initialize": managers.Context.PlanReconfiguration, "start": schedule(0, 1)}, host.ErrStalled, "DoneReconfiguring"},
		{scripts{"start": func(managers.Context) error { return errOwn }}, errOwn, `vertex "v": OnVertexStarted`},
		{scripts{"start": schedule(0), "task": func(managers.Context) error { panic(errOwn) }}, errOwn, "OnTaskCompleted: panic"},
	} {
		dag := []host.Vertex{
			{Name: "v", Tasks: 2, Run: nothing, Manager: test.scripts.factory(new([]string))},
			{Name: "waiter", Tasks: 2, Inputs: from("v"), Run: await},
		}
		if err := host.Run(t.Context(), dag, host.Options{}); !errors.Is(err, test.is) || !strings.Contains(err.Error(), test.text) {
			t.Errorf("got %v, want %v with %q", err, test.is, test.text)
		}
	}
}

func TestTaskFaults(t *testing.T) {
	for want, run := range map[string]func(){
		"task v[0]: attempt 3 of 3: panic: boom":          func() { panic("boom") },
		"task v[0]: attempt 3 of 3: its goroutine exited": runtime.Goexit,
	} {
		attempts := 0
		dag := []host.Vertex{{Name: "v", Tasks: 2, Run: func(ctx context.Context, attempt *host.Attempt) error {
			if attempt.Task.Index == 0 {
				attempts++
				run()
			}
			<-ctx.Done()
			return nil
		}}}
		err := host.Run(t.Context(), dag, host.Options{Parallelism: 2, MaxAttempts: 3})
		if err == nil || !strings.Contains(err.Error(), want) || attempts != 3 {
			t.Errorf("got %v after %d attempts, want %s", err, attempts, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	attempts := 0
	dag := []host.Vertex{{Name: "v", Tasks: 5, Run: func(ctx context.Context, _ *host.Attempt) error {
		attempts++
		cancel()
		return ctx.Err()
	}}}
	for range 2 {
		if err := host.Run(ctx, dag, host.Options{Parallelism: 1}); err != context.Canceled || attempts != 1 {
			t.Errorf("got %v after %d attempts", err, attempts)
		}
	}
}

func TestOneToOneWaitsForItsPartnerAlone(t *testing.T) {
	consumed := make(chan struct{})
	dag := []host.Vertex{
		{Name: "a", Tasks: 2, Run: func(_ context.Context, attempt *host.Attempt) error {
			if attempt.Task.Index == 1 {
				<-consumed
			}
			return nil
		}},
		{Name: "b", Tasks: 2, Inputs: []managers.Edge{{Source: "a", Movement: managers.OneToOne}}, Run: func(_ context.Context, attempt *host.Attempt) error {
			err := attempt.WaitForInputs()
			if attempt.Task.Index == 0 {
				close(consumed)
			}
			return err
		}},
	}
	if err := host.Run(t.Context(), dag, host.Options{Parallelism: 2}); err != nil {
		t.Error(err)
	}
}

func TestMergedTasksCoverAllPartitions(t *testing.T) {
	var ranges []string
	dag := []host.Vertex{
		{Name: "map", Tasks: 2, Run: func(_ context.Context, attempt *host.Attempt) error {
			return attempt.Send("reduce", managers.Event{Output: &managers.OutputSize{Bytes: 150}})
		}},
		{
			Name: "reduce", Tasks: 10, Inputs: from("map"),
			Manager: managers.FactoryOf(shuffle.New), Payload: "autoParallelism=true;desiredTaskInput=100",
			Run: func(_ context.Context, attempt *host.Attempt) error {
				ranges = append(ranges, fmt.Sprint(attempt.FirstPartition, "-", attempt.EndPartition, "/", attempt.Tasks))
				return nil
			},
		},
	}
	err := host.Run(t.Context(), dag, host.Options{Parallelism: 1})
	if got := fmt.Sprint(ranges); err != nil || got != "[0-3/4 3-6/4 6-9/4 9-10/4]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCallsAtTheWrongTime(t *testing.T) {
	var kept managers.Context
	var old *host.Attempt
	var once sync.Once
	dag := []host.Vertex{{
		Name: "v", Tasks: 2,
		Manager: scripts{"start": func(ctx managers.Context) error { kept = ctx; return ctx.ScheduleTasks([]int{0}) }}.factory(new([]string)),
		Run: func(_ context.Context, attempt *host.Attempt) error {
			once.Do(func() { old = attempt })
			if attempt.Send("nobody", managers.Event{}) == nil {
				t.Error("an event was sent to no vertex")
			}
			return kept.ScheduleTasks([]int{1})
		},
	}}
	if err := host.Run(t.Context(), dag, host.Options{}); err == nil || !strings.Contains(err.Error(), "outside a callback") {
		t.Errorf("got %v", err)
	}
	if kept.ScheduleTasks([]int{1}) == nil || old.Send("v", managers.Event{}) == nil || old.WaitForInputs() == nil {
		t.Error("a call after the run was accepted")
	}
}

func TestBadDAGs(t *testing.T) {
	vertex := func(name string, inputs ...managers.Edge) host.Vertex {
		return host.Vertex{Name: name, Inputs: inputs, Run: nothing}
	}
	reading := func(initialize func(context.Context) (int, error)) []host.Vertex {
		return []host.Vertex{{Name: "a", Run: nothing, RootInputs: []host.RootInput{{Name: "in", Initialize: initialize}}}}
	}
	a, b := managers.Edge{Source: "a"}, managers.Edge{Source: "b"}
	for want, dag := range map[string][]host.Vertex{
		"has no name":            {vertex("")},
		`two vertices are`:       {vertex("a"), vertex("a")},
		"no Run function":        {{Name: "a"}},
		"it has -2 tasks":        {{Name: "a", Tasks: -2}},
		`"b" is not in the DAG`:  {vertex("a", b)},
		"two edges":              {vertex("a"), vertex("b", a, a)},
		"is in a cycle":          {vertex("a", b), vertex("b", a)},
		"unknown Movement(7)":    {vertex("a"), vertex("b", managers.Edge{Source: "a", Movement: 7})},
		"one-to-one source":      {{Name: "a", Tasks: 1, Run: nothing}, vertex("b", managers.Edge{Source: "a", Movement: managers.OneToOne})},
		"count was never set":    {{Name: "a", Tasks: managers.UnknownCount, Run: nothing}, vertex("b", a)},
		"it returned nil":        {{Name: "a", Run: nothing, Manager: func(managers.Context) managers.Manager { return nil }}},
		"no Initialize function": reading(nil),
		`"in": it has -1 splits`: reading(func(context.Context) (int, error) { return -1, nil }),
	} {
		if err := host.Run(t.Context(), dag, host.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if host.Run(t.Context(), nil, host.Options{Parallelism: -1}) == nil {
		t.Error("a negative parallelism was accepted")
	}
}

func BenchmarkRun(b *testing.B) {
	for _, tasks := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			dag := []host.Vertex{
				{Name: "map", Tasks: tasks, Run: nothing, Manager: managers.FactoryOf(waving.New), Payload: "waveSize=50"},
				{Name: "reduce", Tasks: tasks, Run: await, Manager: managers.FactoryOf(shuffle.New), Inputs: from("map")},
			}
			for b.Loop() {
				if err := host.Run(b.Context(), dag, host.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
