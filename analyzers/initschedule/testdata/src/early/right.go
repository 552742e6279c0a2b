package early

import (
	"sync/atomic"
	"time"

	"host"
)

type phase int

const (
	created phase = iota
	underway
)

type gated struct {
	ctx    host.Context
	live   atomic.Bool
	open   bool
	phase  phase
	since  time.Time
	begin  chan struct{}
	queue  *host.Queue
	wakeUp func()
}

func (g *gated) Initialize() {
	g.ifLive()
	g.ifOpen()
	g.ifUnderway()
	g.ifTimed()
	g.ifHostStarted()
	g.reload(false)
	g.ctx.OnIdle(func() { g.ctx.Launch(0) })
	g.ctx.OnIdle(g.always)
	g.ctx.ScheduleEvery(5, g.always)
	g.wakeUp = func() { g.always() }
	g.queue.Enqueue(0)
	go func() {
		<-g.begin
		g.always()
	}()
}

func (g *gated) Start() {
	g.live.Store(true)
	g.open, g.phase, g.since = true, underway, time.Now()
	close(g.begin)
	g.ctx.Launch(g.queue.Dequeue())
}

func (g *gated) always()      { g.ctx.Launch(0) }
func (g *gated) isOpen() bool { return g.open }

func (g *gated) ifLive() {
	if g.live.Load() {
		g.always()
	}
}

func (g *gated) ifOpen() {
	if !g.isOpen() {
		return
	}
	g.always()
}

func (g *gated) ifUnderway() {
	switch g.phase {
	case underway:
		g.always()
	}
}

func (g *gated) ifTimed() {
	if !g.since.IsZero() {
		g.always()
	}
}

func (g *gated) ifHostStarted() {
	if g.ctx.HasStarted() {
		g.always()
	}
}

func (g *gated) reload(kick bool) {
	if kick {
		g.always()
	}
}

type startsItself struct{ ctx host.Context }

func NewStartsItself(ctx host.Context) *startsItself {
	s := &startsItself{ctx}
	s.start()
	ctx.Launch(1)
	return s
}

func (s *startsItself) start() { s.ctx.Launch(0) }

type noHook struct{ begun time.Time }

func NewNoHook(ctx host.Context) *noHook {
	ctx.Launch(0)
	return &noHook{}
}

func (n *noHook) Start() time.Time     { return n.begun }
func (n *noHook) OnTaskStarted(id int) {}

type handedOver struct{}

func NewHandedOver(runner host.Runner) *handedOver {
	h := &handedOver{}
	runner.Dispatch(h)
	return h
}

func (*handedOver) Start() {}

type buffers struct {
	ctx     host.Context
	held    []int
	holding bool
}

func NewBuffers(ctx host.Context) *buffers {
	b := &buffers{ctx: ctx, holding: true}
	b.offer(0)
	return b
}

func (b *buffers) offer(id int) {
	if b.holding {
		b.held = append(b.held, id)
		return
	}
	b.ctx.Launch(id)
}

func (b *buffers) Start() { b.holding = false }

type createdEvent struct{}

type bus interface{ Dispatch(createdEvent) }

type announces struct{}

func NewAnnounces(b bus, ctx host.Context) *announces {
	b.Dispatch(createdEvent{})
	reportCreated(ctx)
	return &announces{}
}

func reportCreated(ctx host.Context) { ctx.Submit(nil) }

func (*announces) Start() {}
