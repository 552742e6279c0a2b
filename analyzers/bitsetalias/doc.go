// Package bitsetalias defines an Analyzer that reports shared sets and big numbers that are
// changed in place by mistake.
//
// bitsetalias: report a shared set or big number that is changed in place by mistake
//
// The methods of a bitset, a roaring bitmap, a big.Int, Rat or Float, a uint256.Int and a
// Kubernetes set change their receiver, and assigning one of them copies only a reference. The
// check follows each such value back to where it came from, through local variables, helpers and
// other packages of the same module. It treats likewise the sets that a package builds from a map,
// a slice or an array or declares as an interface, and the types listed under set-types.
//
// It reports:
//
//   - a field, an element or a getter's result that a query changes to compute its answer, itself
//     or in a helper. An interface getter's result counts as shared, unless its comment promises
//     a copy, or an implementation in sight returns a fresh value and none a stored one;
//   - an argument that a formatter, predicate or verifier changes;
//   - a global that serves as a constant, changed outside init, changed to make another global, or
//     stored in a field that changes;
//   - a copy made by dereference, which shares its storage, and is then changed;
//   - a set changed under a second name, and then used as if the first still had the old value;
//   - one set stored in two fields that both change;
//   - an accumulator that starts as one of the stored sets that it combines;
//   - a set that guards against scheduling twice, shrunk in order to test it for emptiness.
//
// It leaves alone an owner that accumulates into or drains its own set, scratch space that is
// overwritten first, get-or-create, memo tables, destination parameters, clones made in helpers, a
// change that is undone, and functions whose name or comment says that they are destructive.
//
// Where the repair is certain, the suggested fix inserts a clone.
//
// # Wrong
//
//	func (m *Manager) waveDone() bool {
//		left := m.scheduled
//		left.InPlaceDifference(m.finished) // m.scheduled forgets the finished tasks
//		return left.None()
//	}
//
// # Right
//
//	func (m *Manager) waveDone() bool {
//		left := m.scheduled.Clone()
//		left.InPlaceDifference(m.finished)
//		return left.None()
//	}
//
// # Not seen
//
// A query is told from a command by its name, its comment and whether it does anything else, so a
// query named like a command is missed. Values are not followed through channels, function values
// other than local literals, the methods of type parameters, or functions of other modules. An
// interface's method that can fail is taken for a getter only if an implementation in sight returns
// a stored value. The elements of a slice or map are not told apart.
package bitsetalias
