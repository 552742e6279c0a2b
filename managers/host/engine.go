package host

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

var errGoexit = errors.New("its goroutine exited without returning")

// An engine is one run. One goroutine owns its state; the others send it
// functions to call.
type engine struct {
	options Options
	ctx     context.Context
	cancel  context.CancelCauseFunc
	inbox   chan func()
	workers sync.WaitGroup

	// mu is there for managers that call their context from other goroutines.
	// The owner holds it, except in a callback and while it waits.
	mu         sync.Mutex
	vertices   []*vertex
	byName     map[string]*vertex
	callbacks  []callback
	slotQueue  []func() // each takes a slot
	busySlots  int
	goroutines int
	err        error
}

// A callback is a call of a manager that waits its turn.
type callback struct {
	vertex *vertex
	name   string
	call   func() error
}

func newEngine(ctx context.Context, dag []Vertex, options Options) *engine {
	e := &engine{options: options, inbox: make(chan func()), byName: map[string]*vertex{}}
	e.ctx, e.cancel = context.WithCancelCause(ctx)
	for _, spec := range dag {
		v := newVertex(e, spec)
		e.vertices = append(e.vertices, v)
		e.byName[spec.Name] = v
	}
	for _, v := range e.vertices {
		for _, edge := range v.Inputs {
			source := e.byName[edge.Source]
			source.consumers = append(source.consumers, consumer{v, edge.Movement})
		}
	}
	return e
}

func (e *engine) run() error {
	e.mu.Lock()
	defer e.shutDown()
	for _, v := range e.vertices {
		v.begin()
	}
	for e.err == nil {
		switch {
		case e.ctx.Err() != nil:
			e.stop(context.Cause(e.ctx))
		case len(e.callbacks) > 0:
			next := e.callbacks[0]
			e.callbacks = e.callbacks[1:]
			next.vertex.deliver(next)
		case len(e.slotQueue) > 0 && e.busySlots < e.options.Parallelism:
			grant := e.slotQueue[0]
			e.slotQueue = e.slotQueue[1:]
			e.busySlots++
			grant()
		case e.busySlots > 0:
			e.receive(e.ctx.Done())
		default:
			e.stop(e.diagnoseStall())
			return e.err
		}
	}
	return e.err
}

// receive handles one message, unless done is closed first.
func (e *engine) receive(done <-chan struct{}) {
	var handle func()
	e.mu.Unlock()
	select {
	case handle = <-e.inbox:
	case <-done:
	}
	e.mu.Lock()
	if e.ctx.Err() != nil {
		// An attempt that fails because of a cancellation is not at fault.
		e.stop(context.Cause(e.ctx))
	}
	if handle != nil {
		handle()
	}
}

// diagnoseStall returns nil if every vertex has succeeded.
func (e *engine) diagnoseStall() error {
	var reasons []error
	for _, v := range e.vertices {
		// A ready vertex only waits for a source, which is named itself.
		if owed := v.ledger.Owed(); owed != nil && v.state != vertexReady {
			reasons = append(reasons, fmt.Errorf("vertex %q: %w", v.Name, owed))
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrStalled, errors.Join(reasons...))
}

// stop ends the run with err, unless that is nil or the run has an error.
func (e *engine) stop(err error) {
	if err == nil || e.err != nil {
		return
	}
	e.err = err
	e.cancel(err)
	for _, v := range e.vertices {
		v.kill()
	}
}

// shutDown waits for all goroutines, even if a manager called runtime.Goexit.
func (e *engine) shutDown() {
	defer e.mu.Unlock()
	e.cancel(nil)
	for e.goroutines > 0 {
		e.receive(nil)
	}
	e.workers.Wait()
}

// spawn runs work on a new goroutine, and then done on the engine's.
func (e *engine) spawn(work func() error, done func(error)) {
	e.goroutines++
	e.workers.Go(func() {
		err := errGoexit
		defer func() {
			e.inbox <- func() {
				e.goroutines--
				e.busySlots--
				done(err)
			}
		}()
		err = guard.Call(work)
	})
}
