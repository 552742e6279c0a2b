package managertest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/internal/seeded"
)

const defaultRuns = 300

// Options shape the runs of [Check]. The zero value is ready for use.
type Options struct {
	// Runs is the number of runs, 300 by default, and Seed the seed of the first.
	// The environment variables MANAGERTEST_RUNS and MANAGERTEST_SEED override them.
	Runs int
	Seed uint64

	// Payload and Cap go into each run's [Vertex].
	Payload string
	Cap     int

	// Adjust may change each run's vertex, which has up to 24 tasks, up to three
	// sources and up to two root inputs. It must depend on its arguments alone.
	Adjust func(random *rand.Rand, vertex *Vertex)

	// Event makes the event that each source task sends before it succeeds.
	// By default some of them send sizes and empty tasks, and some nothing.
	Event func(random *rand.Rand, producer managers.TaskID) managers.Event

	// Invariant is a rule of the manager's own, tested after every callback.
	Invariant func(State) error
}

// A State is a moment of a run.
type State struct {
	Vertex  Vertex
	Manager managers.Manager
	Context *Context
	// Unfinished are the scheduled tasks that count towards [Vertex.Cap].
	Unfinished []int
	// SourcesDone holds the number of tasks of each source that have succeeded.
	SourcesDone map[string]int
}

// A Failure is a run in which a manager broke a rule.
type Failure struct {
	Seed   uint64
	Vertex Vertex
	// Trace has a line for each callback of the shrunk run, and an indented
	// line for each call that the manager made.
	Trace []string
	Cause error
}

// Error gives the cause, the seed and the trace.
func (f *Failure) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v\nrepeat with %s=%d\n", f.Cause, seeded.SeedVariable, f.Seed)
	fmt.Fprintf(&text, "shrunk to %d tasks, payload %q", f.Vertex.Tasks, f.Vertex.Payload)
	for _, source := range f.Vertex.Sources {
		fmt.Fprintf(&text, ", %s source %q of %d tasks", source.Movement, source.Name, source.Tasks)
	}
	text.WriteString(":")
	for _, line := range f.Trace {
		text.WriteString("\n  " + line)
	}
	return text.String()
}

// Unwrap returns the cause.
func (f *Failure) Unwrap() error { return f.Cause }

// Check drives managers from factory through seeded runs, with failed attempts
// and with callbacks repeated and reordered as far as the contract allows.
// It fails the test, with the seed and a shrunk trace, unless in every run
//
//   - no callback returns an error or panics,
//   - each task is scheduled exactly once, and after the start,
//   - a reconfiguration is planned, comes before scheduling, and is ended,
//   - the cap and the invariant hold after every callback, and
//   - the vertex finishes once its sources have, and failures stop.
func Check(t testing.TB, factory managers.Factory, options Options) {
	t.Helper()
	if err := Simulate(factory, options); err != nil {
		t.Fatal(err)
	}
}

// Simulate is [Check] without a test. Its error is a [*Failure], unless the
// options are wrong.
func Simulate(factory managers.Factory, options Options) error {
	if factory == nil {
		return errors.New("managertest: the factory is nil")
	}
	if options.Runs < 0 {
		return fmt.Errorf("managertest: Runs is %d, want 0 or more", options.Runs)
	}
	first, runs, err := seeded.Range(options.Seed, cmp.Or(options.Runs, defaultRuns))
	if err != nil {
		return fmt.Errorf("managertest: %w", err)
	}
	for offset := range uint64(runs) {
		trial := newScenario(factory, options, first+offset)
		if err := trial.vertex().validate(); err != nil {
			return fmt.Errorf("managertest: %w", err)
		}
		if result := trial.explore(); result.cause != nil {
			shrunk := shrink(trial, result)
			return &Failure{Seed: trial.seed, Vertex: shrunk.vertex, Trace: shrunk.trace, Cause: shrunk.cause}
		}
	}
	return nil
}

func (v Vertex) validate() error {
	if v.Tasks < managers.UnknownCount || v.Cap < 0 {
		return fmt.Errorf("the vertex has %d tasks and a cap of %d", v.Tasks, v.Cap)
	}
	names := map[string]bool{v.Name: true}
	for _, source := range v.Sources {
		if source.Tasks < 0 {
			return fmt.Errorf("source %q has %d tasks", source.Name, source.Tasks)
		}
		if names[source.Name] {
			return fmt.Errorf("two vertices are called %q", source.Name)
		}
		names[source.Name] = true
	}
	for input, splits := range v.Splits {
		if splits < 0 {
			return fmt.Errorf("root input %d has %d splits", input, splits)
		}
	}
	return nil
}
