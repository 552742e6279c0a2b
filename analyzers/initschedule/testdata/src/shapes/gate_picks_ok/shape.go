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

func (p *P) due() []int {
	if !p.started {
		return nil
	}
	return []int{p.n}
}

func (p *P) maybe() {
	for _, i := range p.due() {
		p.h.Schedule(i)
	}
}

func (p *P) OnStarted() { p.started = true; p.maybe() }
