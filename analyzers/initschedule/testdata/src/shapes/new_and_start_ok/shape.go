package shape

type Host interface {
	Schedule(id int)
}

type P struct{ h Host }

func NewStarted(h Host) *P { p := &P{h}; p.OnStarted(); return p }

func (p *P) OnStarted() { p.h.Schedule(1) }
