// Package initschedule defines a pass that reports work begun before its owner is ready.
//
// initschedule: report work that is scheduled or started before its owner has started
//
// A host builds a manager, initializes it, and only then starts it. The pass reports:
//
//   - a schedule call reached from the constructor or the Initialize method of a type that has a
//     start hook, such as Start or OnVertexStarted, through helpers in any of your packages;
//   - a goroutine that a constructor or Initialize starts before it sets a field that the goroutine reads;
//   - a loop that both the constructor and the start hook launch.
//
// It leaves alone callbacks that are merely registered, paths that test whether the start has
// happened or wait for it, a queue that the type itself empties later, and types that start
// themselves. A method such as prepare that the start hook calls is part of the start.
// A goroutine may read a field late if it first waits on a channel of the type's own.
//
// A schedule call is one named Schedule, Launch, Submit, Dispatch or Enqueue, perhaps with more
// words, on an interface or a type of another package. The settings schedule-calls, init-methods
// and start-methods add your own names.
//
// # Wrong
//
//	func (m *Manager) Initialize() error {
//		m.tasks = m.ctx.Tasks()
//		return m.ctx.ScheduleTasks(m.tasks)
//	}
//
//	func (m *Manager) OnVertexStarted() error { return nil }
//
// # Right
//
//	func (m *Manager) Initialize() error {
//		m.tasks = m.ctx.Tasks()
//		return nil
//	}
//
//	func (m *Manager) OnVertexStarted() error { return m.ctx.ScheduleTasks(m.tasks) }
//
// # Not seen
//
// The pass does not follow calls through interfaces or stored functions, nor into the standard
// library or downloaded modules. It reads what a goroutine does within its own package only, and
// it trusts a constructor that takes a lock or waits. What another package's constructor schedules
// is that package's affair, and test files may schedule when they like.
// Functions of more than 32 KB are skipped.
package initschedule
