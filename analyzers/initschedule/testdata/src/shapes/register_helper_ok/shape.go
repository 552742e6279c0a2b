package shape

type Host interface {
	Schedule(id int)
}

type P struct {
	h   Host
	cbs []func()
}

func (p *P) Init() { p.on(func() { p.h.Schedule(1) }) }

func (p *P) on(f func()) { p.cbs = append(p.cbs, f) }

func (p *P) Start() {
	for _, f := range p.cbs {
		f()
	}
}
