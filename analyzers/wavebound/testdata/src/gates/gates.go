// Package gates bounds how much runs at once.
package gates

import (
	"errors"
	"sync"
	"sync/atomic"
)

var ErrBusy = errors.New("busy")

type Limiter struct {
	cond          *sync.Cond
	active, limit int
	inFlight      atomic.Int64
	maxInFlight   int64
	jobs          map[string]func()
	maxJobs       int
}

func (l *Limiter) Release() { l.active-- }

func (l *Limiter) TryAcquire() bool {
	if l.active > l.limit { // want `l.active > l.limit admits one more than l.limit allows`
		return false
	}
	l.active++
	return true
}

func (l *Limiter) Acquire() {
	for l.active > l.limit { // want `admits one more`
		l.cond.Wait()
	}
	l.active++
}

func (l *Limiter) AcquireInTime() {
	for l.active >= l.limit {
		l.cond.Wait()
	}
	l.active++
}

func (l *Limiter) Do(work func()) error {
	if l.active > l.limit { // want `admits one more`
		return ErrBusy
	}
	l.active++
	work()
	l.active--
	return nil
}

func (l *Limiter) OnlyWarns(work func()) {
	if l.active > l.limit {
		println("crowded")
	}
	l.active++
	work()
	l.active--
}

func (l *Limiter) CountsRefusals() bool {
	l.active++
	return l.active <= l.limit
}

func (l *Limiter) Go(work func()) bool {
	if l.inFlight.Load() > l.maxInFlight { // want `admits one more`
		return false
	}
	l.inFlight.Add(1)
	go work()
	return true
}

func (l *Limiter) GoCountingFirst(work func()) bool {
	if l.inFlight.Add(1) > l.maxInFlight {
		l.inFlight.Add(-1)
		return false
	}
	go work()
	return true
}

func (l *Limiter) Reserve() bool {
	for {
		n := l.inFlight.Load()
		if n > l.maxInFlight { // want `admits one more`
			return false
		}
		if l.inFlight.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

func (l *Limiter) checkRoom() error {
	if l.maxJobs > 0 && len(l.jobs) > l.maxJobs { // want `admits one more than l.maxJobs`
		return ErrBusy
	}
	return nil
}

func (l *Limiter) Start(name string, job func()) error {
	if err := l.checkRoom(); err != nil {
		return err
	}
	l.jobs[name] = job
	go job()
	return nil
}

// An overrun, as after the cap was lowered, is no gate.
func (l *Limiter) Shed() {
	for name := range l.jobs {
		if len(l.jobs) > l.maxJobs {
			delete(l.jobs, name)
		}
	}
}

func fits(n, maxWorkers int) bool { return n <= maxWorkers } // want `admits one more`

func Each(work []func(), workers int) {
	running, done := 0, make(chan bool)
	for _, job := range work {
		hasRoom := fits(running, workers)
		if !hasRoom {
			<-done
			running--
		}
		running++
		go func() { job(); done <- true }()
	}
}

func Spawn(concurrency int, work func()) {
	for i := 0; i <= concurrency; i++ { // want `admits one more than concurrency`
		go work()
	}
	for i := 0; i < concurrency; i++ {
		go work()
	}
}

type Runner interface{ Dispatch(id int) }

type Pool struct {
	runner               Runner
	running, maxParallel int
	started, finished    int
	slots                int
}

func (p *Pool) Fill() {
	for free := p.maxParallel - p.running; free >= 0; free-- { // want `admits one more than p.maxParallel`
		p.runner.Dispatch(0)
	}
}

func (p *Pool) FillInTime() {
	for free := p.maxParallel - p.running; free > 0; free-- {
		p.runner.Dispatch(0)
	}
}

func (p *Pool) ByDifference() {
	for p.started-p.finished <= p.maxParallel { // want `admits one more`
		p.runner.Dispatch(p.started)
		p.started++
	}
}

func (p *Pool) BySlots(id int) {
	if p.slots >= 0 { // want `admits one more`
		p.slots--
		p.runner.Dispatch(id)
	}
}

func (p *Pool) WithRoomForOne(id int) {
	if p.running+1 <= p.maxParallel {
		p.running++
		p.runner.Dispatch(id)
	}
}

type Link interface{ Send(seq int) }

type Sender struct {
	link               Link
	next, base, window int
}

func (s *Sender) Fill() {
	for s.next <= s.base+s.window { // want `admits one more than s.window`
		s.link.Send(s.next)
		s.next++
	}
}

// A Numbered sender counts from 1, so its window ends at acked+window.
type Numbered struct {
	link               Link
	seq, acked, window int
}

func NewNumbered(link Link) *Numbered { return &Numbered{link: link, seq: 1, window: 8} }

func (s *Numbered) Fill() {
	for s.seq <= s.acked+s.window {
		s.link.Send(s.seq)
		s.seq++
	}
}

type Crew struct {
	workers, maxWorkers int
	MaxBatchSize        func(tenant string) int
}

func (c *Crew) Hire(work func()) {
	if c.workers <= c.maxWorkers { // want `admits one more than c.maxWorkers`
		c.workers++
		go work()
	}
}

func (c *Crew) Gather(tenant string, in chan int) (batch []int) {
	for i := 0; i <= c.MaxBatchSize(tenant); i++ { // want `admits one more than c.MaxBatchSize\(tenant\)`
		batch = append(batch, <-in)
	}
	return batch
}
