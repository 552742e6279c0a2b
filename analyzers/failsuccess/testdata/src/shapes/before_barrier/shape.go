package shape

type H interface{ Schedule(int) }
type T struct {
	h           H
	done        map[int]bool
	n, failures int
}

func (t *T) OnAttempt(id int, ok bool) {
	t.done[id] = true // want `the task is marked as finished \(done\) before ok is tested`
	if !ok {
		t.failures++
		return
	}

	if len(t.done) == t.n {
		t.h.Schedule(t.n)
	}
}
