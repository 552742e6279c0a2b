package shape

type Host interface {
	Schedule(id int)
}

type waves struct {
	h         Host
	offset, n int
}

func New(o int) *waves { return &waves{offset: o} }

func (w *waves) Probe() {
	for id := w.offset; id < w.offset+w.n; id++ {
		w.h.Schedule(id)
	}
}
