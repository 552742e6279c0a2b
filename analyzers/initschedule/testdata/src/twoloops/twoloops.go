package twoloops

import (
	"context"
	"sync"
)

type poller struct{ ticks chan int }

func NewPoller() *poller {
	p := &poller{}
	p.launch(context.Background()) // want `NewPoller launches poll, and Start launches it again`
	return p
}

func (p *poller) launch(ctx context.Context) { go func() { p.poll(ctx) }() }
func (p *poller) Start(ctx context.Context)  { p.launch(ctx) }

func (p *poller) poll(context.Context) {
	for range p.ticks {
	}
}

type blocking struct {
	mu      sync.Mutex
	running bool
	ticks   chan int
}

func (b *blocking) Initialize() { go b.serve() } // want `Initialize launches serve, and Start launches it again`

func (b *blocking) Start() {
	if b.running {
		return
	}
	b.running = true
	b.serve()
}

func (b *blocking) serve() {
	for {
		<-b.ticks
	}
}

type crew struct {
	size int
	jobs chan int
}

func NewCrew(size int) *crew {
	c := &crew{size: size}
	for i := 0; i < c.size; i++ {
		go c.work(i) // want `NewCrew launches work`
	}
	return c
}

func (c *crew) Start() {
	for i := 0; i < c.size; i++ {
		go c.work(i)
	}
}

func (c *crew) work(int) {
	for range c.jobs {
	}
}

type right struct {
	once      sync.Once
	running   bool
	high, low chan int
}

func NewRight(autostart bool) *right {
	r := &right{}
	r.once.Do(func() { go r.first() })
	r.ensureSecond()
	go r.drain(r.high)
	if autostart {
		go r.third()
	}
	return r
}

func (r *right) Start() {
	r.once.Do(func() { go r.first() })
	r.ensureSecond()
	go r.drain(r.low)
	go r.third()
}

func (r *right) ensureSecond() {
	if !r.running {
		r.running = true
		go r.second()
	}
}

func (r *right) drain(from chan int) {
	for range from {
	}
}

func (r *right) first() {
	for range r.high {
	}
}

func (r *right) second() {
	for range r.high {
	}
}

func (r *right) third() {
	for range r.high {
	}
}

type restarts struct{ stop chan int }

func NewRestarts() *restarts {
	r := &restarts{}
	go r.loop()
	return r
}

func (r *restarts) Stop()  { r.stop <- 0 }
func (r *restarts) Start() { r.Stop(); go r.loop() }

func (r *restarts) loop() {
	for range r.stop {
	}
}
