// Package doubleschedule is broken on purpose: the manager asks whether a task
// has been launched, but never notes that it has.
package doubleschedule

// A Context is the manager's view of its vertex.
type Context interface {
	ScheduleTasks(indexes []int) error
}

// A Manager starts each task when its one source task has succeeded.
type Manager struct {
	ctx      Context
	hasInput []bool
	launched map[int]bool
}

// New returns the manager of a vertex with the given number of tasks.
func New(ctx Context, tasks int) *Manager {
	return &Manager{ctx: ctx, hasInput: make([]bool, tasks), launched: map[int]bool{}}
}

// OnSourceTaskCompleted schedules the tasks that now have their input.
func (m *Manager) OnSourceTaskCompleted(source int) error {
	m.hasInput[source] = true
	var due []int
	for index, hasInput := range m.hasInput {
		if hasInput && !m.launched[index] {
			due = append(due, index)
		}
	}
	return m.ctx.ScheduleTasks(due)
}
