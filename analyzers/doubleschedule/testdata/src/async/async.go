package async

import (
	"sync"
	"sync/atomic"
	"time"

	"cluster"
)

type syncer struct {
	mu       sync.Mutex
	host     cluster.Host
	pool     *cluster.Pool
	inFlight map[string]bool
	names    []string
}

func (s *syncer) Request(name string) {
	s.mu.Lock()
	busy := s.inFlight[name]
	s.mu.Unlock()
	if busy {
		return
	}
	go s.work(name)
}

func (s *syncer) work(name string) {
	s.mu.Lock()
	s.inFlight[name] = true // want `inFlight is set only inside the goroutine that it should guard`
	s.mu.Unlock()
	s.host.Submit(name)
}

type compactor struct {
	pool    *cluster.Pool
	running atomic.Bool
}

func (c *compactor) Loop(ticks <-chan time.Time) {
	for range ticks {
		if !c.running.Load() {
			c.pool.Submit(func() {
				c.running.Store(true) // want `running is set only inside`
				defer c.running.Store(false)
			})
		}
	}
}

type state int

const (
	waiting state = iota
	started
)

type job struct {
	id    int
	state state
	done  bool
	taken bool
}

type board struct {
	host cluster.Host
	jobs map[int]*job
}

func (b *board) Sweep() {
	for _, j := range b.jobs {
		if j.state != waiting {
			continue
		}
		b.spawn(j)
	}
}

func (b *board) spawn(j *job) {
	go func(j *job) {
		j.state = started // want `state is set only inside`
		b.host.Launch(j.id)
	}(j)
}

type right struct {
	mu     sync.Mutex
	host   cluster.Host
	jobs   []*job
	active atomic.Bool
}

func (r *right) ClaimsFirst() {
	for _, j := range r.jobs {
		if j.done || j.taken {
			continue
		}
		j.taken = true
		go func() {
			r.host.Launch(j.id)
			j.done, j.taken = true, false
		}()
	}
}

func (r *right) Waits() {
	var wg sync.WaitGroup
	for _, j := range r.jobs {
		if !j.done {
			wg.Go(func() {
				r.host.Launch(j.id)
				j.done = true
			})
		}
	}
	wg.Wait()
}

func (r *right) TestsAgain(id int) {
	if r.active.Load() {
		return
	}
	go func() {
		if r.active.CompareAndSwap(false, true) {
			r.host.Launch(id)
		}
	}()
}

func (r *right) Pops() {
	for len(r.jobs) > 0 {
		j := r.jobs[0]
		r.jobs = r.jobs[1:]
		if !j.done {
			go func() {
				r.host.Launch(j.id)
				j.done = true
			}()
		}
	}
}
