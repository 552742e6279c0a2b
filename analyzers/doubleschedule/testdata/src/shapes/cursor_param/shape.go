package shape

type Host interface {
	Schedule(id int)
}

type waves struct {
	h             Host
	cursor, total int
}

func (w *waves) OnFree() { w.from(w.cursor) } // want `cursor picks the tasks but is never advanced`

func (w *waves) from(at int) {
	for n := 0; n < 2 && at < w.total; n++ {
		w.h.Schedule(at)
		at++
	}
}
