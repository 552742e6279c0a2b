package host

import (
	"fmt"

	"github.com/fsmaudit/fsmaudit/managers"
)

// A task exists from the moment that it is scheduled.
type task struct {
	id       managers.TaskID
	vertex   *vertex
	state    taskState
	attempts int
	resume   chan<- struct{} // closed when a waiting attempt has a slot again
}

func (v *vertex) addTask(index int) {
	t := &task{id: managers.TaskID{Vertex: v.Name, Index: index}, vertex: v, state: taskScheduled}
	v.tasks[index] = t
	t.queue(t.runAttempt)
}

func (t *task) queue(proceed func()) {
	e := t.vertex.engine
	e.slotQueue = append(e.slotQueue, func() {
		t.fire(slotGranted)
		proceed()
	})
}

func (t *task) runAttempt() {
	v := t.vertex
	t.attempts++
	attempt := &Attempt{Task: t.id, Number: t.attempts, Tasks: v.ledger.Tasks(), task: t}
	attempt.FirstPartition, attempt.EndPartition = v.ledger.Partitions(t.id.Index)
	v.engine.spawn(func() error {
		defer attempt.end()
		return v.Run(v.engine.ctx, attempt)
	}, t.attemptEnded)
}

func (t *task) attemptEnded(err error) {
	v := t.vertex
	switch {
	case t.state == taskStopping:
		t.fire(exit)
	case err == nil:
		t.recordSuccess()
	case t.attempts < v.engine.options.MaxAttempts:
		t.fire(retry)
		v.tell("OnTaskCompleted", func() error { return v.manager.OnTaskCompleted(t.id.Index, false) })
		t.queue(t.runAttempt)
	default:
		t.fire(giveUp)
		v.fail(fmt.Errorf("task %s: attempt %d of %d: %w", t.id, t.attempts, v.engine.options.MaxAttempts, err))
	}
}

func (t *task) recordSuccess() {
	v := t.vertex
	t.fire(succeed)
	v.successes++
	v.tell("OnTaskCompleted", func() error { return v.manager.OnTaskCompleted(t.id.Index, true) })
	for _, c := range v.consumers {
		c.hearSourceSuccess(t.id)
		if reader := c.tasks[t.id.Index]; reader != nil && c.movement == managers.OneToOne {
			reader.wakeIfReady()
		}
	}
}

// await parks the running attempt without its slot, unless its inputs are ready.
func (t *task) await(resume chan<- struct{}) {
	if t.state == taskStopping {
		return
	}
	if t.hasInputs() {
		close(resume)
		return
	}
	t.fire(awaitInputs)
	t.resume = resume
	t.vertex.engine.busySlots--
}

func (t *task) wakeIfReady() {
	if t.state == taskWaiting && t.hasInputs() {
		t.fire(inputsReady)
		t.queue(func() { close(t.resume) })
	}
}

func (t *task) hasInputs() bool {
	for _, edge := range t.vertex.Inputs {
		source := t.vertex.engine.byName[edge.Source]
		partner := source.tasks[t.id.Index]
		partnerDone := edge.Movement == managers.OneToOne && partner != nil && partner.state == taskSucceeded
		if source.state != vertexSucceeded && !partnerDone {
			return false
		}
	}
	return true
}
