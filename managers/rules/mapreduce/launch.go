package mapreduce

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

var (
	errServerDied = errors.New("its server died")
	errInjected   = errors.New("an injected fault")
)

func (m *mapTask) launch() {
	if m.launches++; m.launches == 1 {
		m.admit(m.index + 1)
	}
	a := &attempt{Attempt: Attempt{Task: m.index, Number: m.launches}, server: m.freeServer(m), mapTask: m}
	m.attempts = append(m.attempts, a)
	m.start(a, func(context.Context) (map[string]string, error) { return nil, a.server.runMap(m.job, a.Task) })
}

func (r *reduceTask) launch() {
	r.launches++
	a := &attempt{Attempt: Attempt{Reduce: true, Task: r.index, Number: r.launches}, server: r.serverForReduce()}
	locations := newInbox()
	r.attempt, r.inbox = a, locations
	r.start(a, func(ctx context.Context) (map[string]string, error) { return runReduce(ctx, r.job, a.Task, locations) })
}

// start gives an attempt its slot and its goroutine.
func (s *scheduler) start(a *attempt, work func(context.Context) (map[string]string, error)) {
	ctx, stop := context.WithCancel(a.server.ctx)
	a.Server, a.stop = a.server.id, stop
	a.server.running = append(a.server.running, a)
	s.workers.Go(func() {
		var reduced map[string]string
		err := errors.New("its goroutine exited without returning")
		defer func() {
			stop()
			s.pool.Post(func() { a.recordEnd(reduced, err) })
		}()
		if !a.Reduce {
			defer time.AfterFunc(s.cluster.Overdue, func() { s.pool.Post(func() { a.overdue = true }) }).Stop()
		}
		err = guard.Call(func() (err error) {
			if err = s.suffer(ctx, a); err == nil {
				reduced, err = work(ctx)
			}
			return err
		})
		if a.server.ctx.Err() != nil {
			err = errServerDied
		}
	})
}

func (s *scheduler) suffer(ctx context.Context, a *attempt) error {
	if s.cluster.Fault == nil {
		return ctx.Err()
	}
	fault := s.cluster.Fault(a.Attempt)
	select {
	case <-time.After(fault.Delay):
	case <-ctx.Done():
		return ctx.Err()
	}
	if fault.Crash {
		// The news goes first, so that no rule picks the server after it has died.
		s.pool.Post(func() { s.recordDeath(a.server) })
		a.server.kill()
	}
	if fault.Fail {
		return errInjected
	}
	return ctx.Err()
}

// The event handlers. They record facts and decide nothing.

func (a *attempt) recordEnd(reduced map[string]string, err error) {
	a.ended, a.reduced, a.err = true, reduced, err
	a.server.running = slices.DeleteFunc(a.server.running, func(other *attempt) bool { return other == a })
}

func (s *scheduler) recordDeath(lost *server) {
	lost.dead = true
	for _, m := range s.maps {
		if m.output != nil && m.output.server == lost {
			s.pool.Activate(m.task)
		}
	}
	if !slices.ContainsFunc(s.servers, func(other *server) bool { return !other.dead }) {
		s.abort(errors.New("every server has died"))
	}
}
