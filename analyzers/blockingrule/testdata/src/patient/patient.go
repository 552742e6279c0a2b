// Package patient has nothing to report.
package patient

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

type Rule struct {
	When func(*job) bool
	Then func(*job)
}

type queue interface{ Pop() bool }

type job struct {
	mu       sync.Mutex
	workers  sync.WaitGroup
	results  chan int
	finished chan struct{}
	slots    chan struct{}
	timer    *time.Timer
	ctx      context.Context
	queue    queue
	count    atomic.Int64
	backlog  []int
	total    int
}

func newJob() *job { return &job{results: make(chan int, 8), slots: make(chan struct{}, 4)} }

func always(*job) bool { return true }

func (j *job) isFinished() bool {
	select {
	case <-j.finished:
		return true
	default:
		return false
	}
}

func (j *job) flush(wait bool) {
	if wait {
		j.workers.Wait()
	}
}

func (j *job) retry(delay time.Duration) {
	if delay > 0 {
		time.Sleep(delay)
	}
}

func (j *job) take() { j.total += <-j.results }

func (j *job) step() bool { j.total--; return j.total > 0 }

func (j *job) recurse() { j.recurse() }

var rules = []Rule{
	{always, func(j *job) { go func() { time.Sleep(time.Second) }() }},
	{always, func(j *job) { go j.take() }},
	{always, func(j *job) { j.workers.Go(func() { <-j.finished }) }},
	{always, func(j *job) { time.AfterFunc(time.Second, func() { <-j.finished }) }},
	{always, func(j *job) { j.mu.Lock(); j.total++; j.mu.Unlock() }},
	{always, func(j *job) { j.results <- 1 }},
	{always, func(j *job) { <-j.slots }},
	{always, func(j *job) { j.flush(false); j.retry(0); time.Sleep(0); j.recurse() }},
	{func(j *job) bool { return len(j.results) > 0 }, (*job).take},
	{(*job).isFinished, func(j *job) { <-j.finished }},
	{func(j *job) bool { return j.ctx.Err() != nil }, func(j *job) { <-j.ctx.Done() }},
	{always, func(j *job) {
		for len(j.results) > 0 {
			j.take()
		}
		for range len(j.results) {
			<-j.results
		}
		if !j.timer.Stop() {
			<-j.timer.C
		}
	}},
	{always, func(j *job) {
		close(j.results)
		for result := range j.results {
			j.total += result
		}
	}},
	{always, func(j *job) {
		for {
			select {
			case <-j.results:
			default:
				return
			}
		}
	}},
	{always, func(j *job) {
		select {
		case j.results <- 1:
		case <-j.ctx.Done():
		}
		for j.queue.Pop() {
		}
		for j.step() {
		}
		for tries := 0; tries < 3 && j.count.Load() == 0; tries++ {
		}
		for again := true; again; again = false {
		}
		for rest := j.backlog; rest != nil; rest = rest[1:] {
		}
		for seen := j.count.Load(); seen != j.count.Load(); seen = j.count.Load() {
		}
		for len(j.backlog) > 0 {
			j.backlog = j.backlog[1:]
		}
		for old := j.count.Load(); !j.count.CompareAndSwap(old, old+1); old = j.count.Load() {
		}
		for {
			if old := j.count.Load(); j.count.CompareAndSwap(old, old+1) {
				break
			}
		}
	}},
}

// The steps of a script are no rules, and may take their time.
var steps = []struct {
	condition func() bool
	action    func()
}{{nil, func() { time.Sleep(time.Second) }}}

type alertRule struct {
	Match func() bool
	Run   func()
}

func alert() {
	for _, rule := range []alertRule{{nil, func() { time.Sleep(time.Second) }}} {
		if rule.Match() {
			go rule.Run()
		}
	}
}

type rewriteRule struct {
	Match func(string) bool
	Apply func(string) string
}

var slow = rewriteRule{Apply: func(text string) string { time.Sleep(time.Second); return text }}

type ruler struct {
	Check func() bool
	Do    func()
}

var _ = ruler{nil, func() { time.Sleep(time.Second) }}

type firewall struct{}

func (firewall) applyRules() { time.Sleep(time.Second) }
