package shape

type Host interface {
	Schedule(id int)
}

type P struct {
	h       Host
	started bool
	n       int
}

func (p *P) Initialize() { p.maybe() }

func (p *P) can() bool {
	if !p.started {
		return false
	}
	if p.n > 3 {
		return true
	}
	return p.n == 0
}

func (p *P) maybe() {
	if p.can() {
		p.h.Schedule(1)
	}
}

func (p *P) OnStarted() { p.started = true; p.maybe() }
