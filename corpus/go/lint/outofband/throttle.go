// Package outofband is broken on purpose: a goroutine changes the limit in the
// middle of a window, and a checkpoint forgets it.
package outofband

// A Throttle passes at most so many tuples in each window.
type Throttle struct {
	limit, passed, total int
}

// SetProperty is called between windows.
func (t *Throttle) SetProperty(name string, value int) {
	if name == "limit" {
		t.limit = value
	}
}

// Follow takes new limits as they come.
func (t *Throttle) Follow(limits <-chan int) {
	go func() {
		for limit := range limits {
			t.limit = limit
		}
	}()
}

// BeginWindow starts the count afresh.
func (t *Throttle) BeginWindow() { t.passed = 0 }

// Process reports whether a tuple passes.
func (t *Throttle) Process(string) bool {
	t.passed++
	t.total++
	return t.passed <= t.limit
}

// Snapshot returns the state for a checkpoint.
func (t *Throttle) Snapshot() map[string]int { return map[string]int{"total": t.total} }

// Restore undoes Snapshot.
func (t *Throttle) Restore(saved map[string]int) { t.total, t.limit = saved["total"], saved["limit"] }
