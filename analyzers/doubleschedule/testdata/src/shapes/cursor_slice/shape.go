package shape

type Host interface {
	ScheduleTasks(ids []int)
}

type waves struct {
	h    Host
	rest []int
	size int
}

func (w waves) Next() {
	n := min(w.size, len(w.rest))
	w.h.ScheduleTasks(w.rest[:n]) // want `the tasks in rest are scheduled but never taken off it`
	w.rest = w.rest[n:]
}
