package shape

type Host interface {
	Schedule(id int)
}

type P struct {
	h              Host
	limit, running int
}

func (p *P) Initialize() { p.fill() }

func (p *P) fill() {
	for p.running < p.limit {
		p.running++
		p.h.Schedule(1)
	}
}

func (p *P) Start(n int) { p.limit = n; p.fill() }
