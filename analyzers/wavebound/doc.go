// Package wavebound defines an Analyzer that reports gates that admit one more than their cap.
//
// wavebound: report a wave, batch, window or concurrency gate that admits one more than its cap
//
// A cap is an integer named as one: waveSize, maxBatch, concurrency, or, where the code schedules
// work or counts what is running, plain limit or max. For each comparison with a cap, the check
// runs the function that counts, with its helpers, on every path and for as many calls as it takes.
// It reports the comparison if exactly one more than the cap gets in, and if exactly the cap
// would get in were the comparison one stricter.
//
// So it does not matter how the gate is written. The count may be a variable, a field, an atomic,
// the length of a slice, map or queue, the distance between two cursors or two sets, a function that
// counts the running tasks, or a budget that counts down; the comparison may be in a loop's
// condition, a guard, a helper or an iteration's callback. A slice expression that cuts one task
// more than the cap is reported too.
//
// It leaves alone a counter that is raised before it is tested, counting from 1, a list whose extra
// element is evicted or cut off, bounds that are inclusive by convention (retries, depths,
// indexes), thresholds, and test files.
//
// Where another operator is the whole repair, the suggested fix puts it in.
//
// # Wrong
//
//	for len(queue) > 0 && running <= maxParallel {
//		running++
//		host.Launch(queue[0])
//		queue = queue[1:]
//	}
//
// # Right
//
//	for len(queue) > 0 && running < maxParallel {
//		running++
//		host.Launch(queue[0])
//		queue = queue[1:]
//	}
//
// # Not seen
//
// A cap that is a bare number or has another name, counts that move by more than one at a time
// (bytes, weights), the length of a channel, a comparison and a count that are in different packages,
// races between the test and the count, and gates that admit too few or far too many.
package wavebound
