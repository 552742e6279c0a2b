package rules

import (
	"context"
	"fmt"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

// A Pool applies the rules of its active tasks, in first-in, first-out order.
// Its zero value is an empty pool.
//
// Rules and events run on the goroutine that calls Run or Pass, one at a time,
// so the tasks' state needs no lock. Only Post may be called from elsewhere.
type Pool struct {
	// OnFire, if not nil, is told of each rule that is about to fire.
	OnFire func(task, rule string)

	active []*Task

	mu     sync.Mutex
	events []func()
	posted chan struct{}
}

// Activate puts a task in the pool, unless it is there. A task leaves the pool
// at its goal, so whatever undoes a goal must activate the task again.
func (p *Pool) Activate(task *Task) {
	if !task.active {
		task.active = true
		p.active = append(p.active, task)
	}
}

// Active returns the number of tasks in the pool.
func (p *Pool) Active() int { return len(p.active) }

// Post queues an event, a function that records a fact, for the next pass.
// It never blocks.
func (p *Pool) Post(event func()) {
	p.mu.Lock()
	p.events = append(p.events, event)
	p.mu.Unlock()
	select {
	case p.wakeUp() <- struct{}{}:
	default:
	}
}

func (p *Pool) wakeUp() chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.posted == nil {
		p.posted = make(chan struct{}, 1)
	}
	return p.posted
}

// Pass runs the queued events, then visits each active task once: it leaves if
// it is at its goal, and otherwise its first rule that applies fires. Pass
// reports whether a rule fired. A panic ends the pass with an error.
func (p *Pool) Pass() (fired bool, err error) {
	if err := p.runEvents(); err != nil {
		return false, fmt.Errorf("rules: an event: %w", err)
	}
	for range len(p.active) {
		task := p.active[0]
		p.active, task.active = p.active[1:], false
		err := guard.Call(func() error {
			if task.atGoal() {
				return nil
			}
			p.Activate(task)
			if rule, action := task.match(); action != nil {
				fired = true
				if p.OnFire != nil {
					p.OnFire(task.name, rule)
				}
				action()
			}
			return nil
		})
		if err != nil {
			return fired, fmt.Errorf("rules: task %q: %w", task.name, err)
		}
	}
	return fired, nil
}

func (p *Pool) runEvents() error {
	p.mu.Lock()
	events := p.events
	p.events = nil
	p.mu.Unlock()
	return guard.Call(func() error {
		for _, event := range events {
			event()
		}
		return nil
	})
}

func (p *Pool) hasEvents() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.events) > 0
}

// Run makes passes until every task is at its goal and no event is queued, or
// ctx is done. While no rule applies, it sleeps until an event is posted.
func (p *Pool) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		fired, err := p.Pass()
		switch {
		case err != nil:
			return err
		case fired || p.hasEvents():
			continue
		case len(p.active) == 0:
			return nil
		}
		select {
		case <-p.wakeUp():
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
