// Package initschedule is broken on purpose: the manager schedules its first
// wave from Initialize, before the vertex has started.
package initschedule

// A Context is the manager's view of its vertex.
type Context interface {
	TaskCount() int
	ScheduleTasks(indexes []int) error
}

const waveSize = 2

// A Manager runs the tasks of a vertex in waves.
type Manager struct {
	ctx                  Context
	total, next, running int
}

// New returns the manager of the vertex that ctx describes.
func New(ctx Context) *Manager { return &Manager{ctx: ctx} }

// Initialize is called once, while the vertex is still being configured.
func (m *Manager) Initialize() error {
	m.total = m.ctx.TaskCount()
	return m.nextWave()
}

// OnVertexStarted is called when tasks may run.
func (m *Manager) OnVertexStarted() error { return nil }

// OnTaskSucceeded releases the next wave when the last one is over.
func (m *Manager) OnTaskSucceeded() error {
	if m.running--; m.running > 0 || m.next == m.total {
		return nil
	}
	return m.nextWave()
}

func (m *Manager) nextWave() error {
	var wave []int
	for ; m.next < m.total && len(wave) < waveSize; m.next++ {
		wave = append(wave, m.next)
	}
	m.running = len(wave)
	return m.ctx.ScheduleTasks(wave)
}
