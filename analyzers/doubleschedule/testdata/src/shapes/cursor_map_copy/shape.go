package shape

type Host interface {
	Schedule(id int)
}

type P struct{ next int }

type waves struct {
	h     Host
	parts map[string]P
}

func (w *waves) OnFree(k string) { p := w.parts[k]; w.h.Schedule(p.next); p.next++ } // want `next is advanced on a copy that is never stored`
