// Package host runs a DAG of vertices inside the calling process. Each task is
// a Go function, and each vertex has a [managers.Manager] that decides when its
// tasks may run. Tasks hand data to each other by their own means.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/fsmaudit/fsmaudit/managers"
)

const defaultMaxAttempts = 4

// ErrStalled is wrapped by the error of a run in which nothing more could
// happen, because a manager left something undone.
var ErrStalled = errors.New("the DAG has stalled")

// A Vertex is a group of tasks that run the same function. It starts when its
// sources have started, its root inputs are initialized and its task count is known.
type Vertex struct {
	Name string
	// Tasks is the number of tasks. If it is [managers.UnknownCount], the manager
	// may set it; otherwise it becomes the sum of the root inputs' splits.
	Tasks      int
	Inputs     []managers.Edge
	RootInputs []RootInput

	// Manager makes the vertex's manager, by default that of package immediate.
	Manager managers.Factory
	Payload string

	// Run is one attempt at one task. It must return soon after ctx is done.
	// An error or a panic fails the attempt.
	Run func(ctx context.Context, attempt *Attempt) error
}

// A RootInput is data that a vertex reads from outside the DAG.
type RootInput struct {
	Name string
	// Initialize returns the number of splits. It is not retried.
	Initialize func(ctx context.Context) (splits int, err error)
}

// Options limit a run. A zero stands for the default.
type Options struct {
	// Parallelism is the most attempts and root inputs that work at one time,
	// by default [runtime.GOMAXPROCS].
	Parallelism int
	// MaxAttempts is how often a task may be tried, by default 4.
	MaxAttempts int
}

// Run runs the DAG until every task has succeeded, one has used up its
// attempts, a manager fails or leaves the DAG stalled, or ctx is done.
// It returns only after every goroutine that it started has ended.
// Managers get their callbacks on the calling goroutine.
func Run(ctx context.Context, dag []Vertex, options Options) error {
	if options.Parallelism < 0 || options.MaxAttempts < 0 {
		return fmt.Errorf("host: Parallelism is %d and MaxAttempts is %d, want 0 or more", options.Parallelism, options.MaxAttempts)
	}
	options.Parallelism = cmp.Or(options.Parallelism, runtime.GOMAXPROCS(0))
	options.MaxAttempts = cmp.Or(options.MaxAttempts, defaultMaxAttempts)
	if err := validate(dag); err != nil {
		return fmt.Errorf("host: %w", err)
	}
	return newEngine(ctx, dag, options).run()
}
