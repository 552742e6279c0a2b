package host

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers"
)

// An Attempt is one try at one task. Its methods fail once [Vertex.Run] has returned.
type Attempt struct {
	Task   managers.TaskID
	Number int // counts from 1
	Tasks  int // the final task count of the vertex

	// The task reads the partitions from FirstPartition up to, but not
	// including, EndPartition of each scatter-gather input.
	FirstPartition, EndPartition int

	task  *task
	mu    sync.Mutex
	ended bool
}

// WaitForInputs returns when the source tasks that this task reads have
// succeeded, and what they wrote may be read; or with an error when the run
// stops. A waiting attempt does not count towards [Options.Parallelism], so a
// consumer that was scheduled early cannot starve its producers.
func (a *Attempt) WaitForInputs() error {
	return a.whileLive(func(e *engine) error {
		resume := make(chan struct{})
		e.inbox <- func() { a.task.await(resume) }
		select {
		case <-resume:
			return nil
		case <-e.ctx.Done():
			return context.Cause(e.ctx)
		}
	})
}

// Send hands a copy of an event to the manager of any vertex, ahead of the news
// of this attempt's end. A vertex that has ended drops it.
func (a *Attempt) Send(vertex string, event managers.Event) error {
	return a.whileLive(func(e *engine) error {
		target := e.byName[vertex]
		if target == nil {
			return fmt.Errorf("cannot send to %q: there is no such vertex", vertex)
		}
		event.Producer = a.task.id
		event.EmptyTasks, event.Payload = slices.Clone(event.EmptyTasks), slices.Clone(event.Payload)
		if output := event.Output; output != nil {
			event.Output = &managers.OutputSize{Bytes: output.Bytes, PartitionBytes: slices.Clone(output.PartitionBytes)}
		}
		e.inbox <- func() { target.tell("OnEvent", func() error { return target.manager.OnEvent(event) }) }
		return nil
	})
}

// whileLive keeps the attempt from ending, and so the engine listening, during f.
func (a *Attempt) whileLive(f func(*engine) error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.ended || a.task == nil {
		return fmt.Errorf("attempt %d at task %s is not running", a.Number, a.Task)
	}
	return f(a.task.vertex.engine)
}

func (a *Attempt) end() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.ended = true
}
