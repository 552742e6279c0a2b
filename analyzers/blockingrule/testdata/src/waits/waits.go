package waits

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type Rule struct {
	Name      string
	Condition func(*replica) bool
	Action    func(*replica)
}

type clock interface{ Sleep(time.Duration) }

type call interface{ IsReady() bool }

type replica struct {
	mu     sync.Mutex
	cond   *sync.Cond
	copies sync.WaitGroup
	acks   chan int
	orders chan int
	ctx    context.Context
	clock  clock
	rpc    call
	open   atomic.Bool
	synced bool
	last   int
}

func newReplica() *replica { return &replica{orders: make(chan int), acks: make(chan int, 1)} }

func always(*replica) bool { return true }

func (r *replica) backOff() { r.pause(true) }

func (r *replica) pause(really bool) {
	if really {
		time.Sleep(time.Second)
	}
}

func (r *replica) isSynced() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.synced
}

func (r *replica) join() {
	r.copies.Wait() // want `the action of rule "join" waits on a WaitGroup, and no other rule can run meanwhile`
}

func after(delay time.Duration) func(*replica) {
	return func(*replica) {
		<-time.After(delay) // want `waits to receive from time.After\(delay\)`
	}
}

var table = []Rule{
	{"sleep", always, func(r *replica) { time.Sleep(time.Second) }},    // want `the action of rule "sleep" sleeps`
	{"clock", always, func(r *replica) { r.clock.Sleep(time.Second) }}, // want `sleeps`
	{"helper", always, func(r *replica) { r.backOff() }},               // want `sleeps`
	{"join", always, (*replica).join},
	{"join again", always, (*replica).join},
	{"factory", always, after(time.Second)},
	{Condition: func(r *replica) bool { return <-r.acks > 0 }},                                     // want `the condition of a rule waits to receive from r.acks`
	{"nil test", func(r *replica) bool { return r.acks != nil }, func(r *replica) { <-r.acks }},    // want `waits to receive`
	{"send", always, func(r *replica) { r.orders <- 1 }},                                           // want `waits to send on the unbuffered r.orders`
	{"deferred", always, func(r *replica) { defer func() { r.copies.Wait() }() }},                  // want `WaitGroup`
	{"cancelled", func(r *replica) bool { return !r.synced }, func(r *replica) { <-r.ctx.Done() }}, // want `waits to receive`
	{"joined goroutine", always, func(r *replica) {
		done := make(chan int, 1)
		go func() { done <- 1 }()
		r.last = <-done // want `waits to receive from done`
	}},
	{"range", always, func(r *replica) {
		for r.last = range r.acks { // want `waits until r.acks is closed`
		}
	}},
	{"select", always, func(r *replica) {
		select { // want `waits in a select without a default`
		case r.last = <-r.acks:
		case <-time.After(time.Second):
		}
	}},
	{"cond", always, func(r *replica) {
		for !r.synced {
			r.cond.Wait() // want `waits on a Cond`
		}
	}},
	{"spins", always, func(r *replica) {
		for !r.open.Load() { // want `spins until something else changes the state`
		}
		for !r.rpc.IsReady() { // want `spins`
			runtime.Gosched()
		}
		for { // want `spins`
			if synced := r.isSynced(); synced {
				r.last++
				return
			}
		}
	}},
	{"counts its spins", always, func(r *replica) {
		for spins := 0; !r.open.Load(); spins++ { // want `spins`
		}
		var open bool
		for !open { // want `spins`
			open = r.open.Load()
		}
		for last := r.last; last == 0; last = r.last { // want `spins`
		}
		var mu sync.Mutex
		for !mu.TryLock() { // want `spins`
		}
	}},
	{"polls", always, func(r *replica) {
		for { // want `spins`
			select {
			case r.last = <-r.acks:
				return
			default:
			}
		}
	}},
}
