package shape

type Host interface {
	Schedule(id int)
}

type waves struct {
	h         Host
	remaining []int
	size      int
}

func (w *waves) Next() {
	rest := w.remaining // want `the tasks in remaining are scheduled but never taken off it`
	for i := 0; i < w.size && len(rest) > 0; i++ {
		w.h.Schedule(rest[0])
		rest = rest[1:]
	}
}
