package managers_test

import (
	"fmt"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/managertest"
)

// serial runs one task at a time.
type serial struct {
	managers.Base
	ctx  managers.Context
	next int
}

func newSerial(ctx managers.Context) managers.Manager { return &serial{ctx: ctx} }

func (s *serial) OnVertexStarted([]managers.TaskID) error { return s.scheduleNext() }

func (s *serial) OnTaskCompleted(index int, success bool) error {
	if !success || index != s.next-1 { // a failure, or a repeat of old news
		return nil
	}
	return s.scheduleNext()
}

func (s *serial) scheduleNext() error {
	if s.next == s.ctx.TaskCount(s.ctx.VertexName()) {
		return nil
	}
	s.next++
	return s.ctx.ScheduleTasks([]int{s.next - 1})
}

// A whole manager, and its test. In a test function, call [managertest.Check].
func Example() {
	fmt.Println(managertest.Simulate(newSerial, managertest.Options{Cap: 1}))
	// Output: <nil>
}
