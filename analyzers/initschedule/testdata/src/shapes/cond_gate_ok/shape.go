package shape

import "sync"

type Host interface {
	Schedule(id int)
}

type P struct {
	h  Host
	c  *sync.Cond
	on bool
}

func New() *P { p := &P{}; go p.run(); return p }

func (p *P) run() {
	p.c.L.Lock()
	for !p.on {
		p.c.Wait()
	}
	p.c.L.Unlock()
	p.h.Schedule(1)
}

func (p *P) Start() { p.on = true; p.c.Broadcast() }
