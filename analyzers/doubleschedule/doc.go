// Package doubleschedule defines a pass that reports tasks that are scheduled more than once.
//
// doubleschedule: report code that schedules the same task more than once
//
// A scheduler must remember what it has sent. The pass reports code that plainly means to, and does not:
//
//   - a guard that is tested before scheduling but never set;
//   - a guard that is set but never tested, in a scan that starts from the beginning each time
//     or behind a minimum that stays reached;
//   - a guard that is set only inside the goroutine that it should guard;
//   - a cursor that is advanced on a copy, such as a local variable or a value receiver;
//   - a list named as a queue (pending, backlog, waiting) that is sent but never drained, unless
//     only a start hook sends it;
//   - a batch that is not reset between sends;
//   - the same task sent to the same receiver twice on one path.
//
// It leaves alone retries of failed tasks, periodic work, fan-out to different receivers, and scans
// guarded by a map, a slice, a bitset, a helper, a queue that is popped or a cursor that advances.
//
// A schedule call is one named Schedule, Launch, Submit, Dispatch or Enqueue, perhaps with more
// words, on an interface or a type of another package. The setting schedule-calls adds your own names.
//
// # Wrong
//
//	for id := range m.total {
//		if m.ready[id] && !m.launched[id] {
//			m.host.Launch(id)
//		}
//	}
//
// # Right
//
//	for id := range m.total {
//		if m.ready[id] && !m.launched[id] {
//			m.launched[id] = true
//			m.host.Launch(id)
//		}
//	}
//
// # Not seen
//
// The pass trusts a guard, cursor or queue that other packages can change, and one that is updated
// anywhere, even on too few paths or with the wrong key. It does not know whether a receiver drops
// duplicates, and it skips test files, which send tasks twice on purpose.
// Functions of more than 32 KB are skipped.
package doubleschedule
