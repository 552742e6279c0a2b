package shape

type H interface{ Schedule(int) }
type T struct {
	h           H
	done        map[int]bool
	n, failures int
}

func (t *T) OnAttempt(id int, ok bool) {

	if !ok {
		t.failures++
		return
	}
	t.done[id] = true
	if len(t.done) == t.n {
		t.h.Schedule(t.n)
	}
}
