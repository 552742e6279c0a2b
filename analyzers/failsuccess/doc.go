// Package failsuccess defines a pass that reports failures that are recorded as successes.
//
// failsuccess: report a success that is recorded where the task failed, or may have
//
// An outcome is a bool such as ok, an error, a status with constants for success and failure, an
// exit code, or a field that holds one of these. The pass supposes that the outcome is a failure,
// follows the function, and reports a record of success that it reaches and that is not undone:
//
//   - the outcome is ignored, and the record is named for success or opens an all-finished barrier
//     that releases more tasks;
//   - the success is recorded before the outcome is tested;
//   - the branches are swapped;
//   - the error is logged and then counted as a success;
//   - the failed and the succeeded cases are merged, or "terminal" is taken for "succeeded";
//   - a failed task is both retried and marked as finished.
//
// It leaves alone counters of all finished work, slots that are freed one for one either way,
// errors that are tolerated by errors.Is or by a setting, a failure that a second attempt makes
// good, and side steps, such as cleaning up, whose errors are only logged.
//
// # Wrong
//
//	func (m *Manager) OnTaskCompleted(task int, ok bool) {
//		m.finished[task] = true
//		if len(m.finished) == m.scheduled {
//			m.scheduleNextWave()
//		}
//	}
//
// # Right
//
//	func (m *Manager) OnTaskCompleted(task int, ok bool) {
//		if !ok {
//			return
//		}
//		m.finished[task] = true
//		if len(m.finished) == m.scheduled {
//			m.scheduleNextWave()
//		}
//	}
//
// # Not seen
//
// The pass knows records and outcomes by English names. It gives up on a path whose conditions
// depend on the outcome in a way that it cannot work out, such as through a table, an interface or
// a downloaded module. Beside a status named for failure, one such as Killed counts as a failure only
// where it shares a case with a success. It skips test files, where a failure is often what is wanted.
// Functions of more than 32 KB are skipped.
package failsuccess
