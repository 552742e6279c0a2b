package shape

type Host interface {
	Schedule(id int)
}

type P struct{ next, end int }

type waves struct {
	h     Host
	parts []P
}

func (w *waves) Tick() {
	for _, p := range w.parts {
		if p.next < p.end {
			w.h.Schedule(p.next)
			p.next++ // want `next is advanced on a copy that is never stored`
		}
	}
}
