package calls

import "pool"

type Host interface {
	TryLaunchTask(id int) bool
	Enqueue(id int)
	Scheduled(id int) bool
}

func Abstract(h Host)        { h.TryLaunchTask(0) }      // want Abstract:"schedules: TryLaunchTask"
func Foreign(p *pool.Pool)   { p.Submit(0) }             // want Foreign:"schedules: Submit"
func Imported(h Host)        { pool.Feed(h) }            // want Imported:"schedules: Feed, Enqueue"
func Spawned(h Host)         { go func() { ping(h) }() } // want Spawned:"schedules: ping, pong, Enqueue"
func Value(submit func(int)) { submit(0) }               // want Value:"schedules: submit"

func ping(h Host) { pong(h) }
func pong(h Host) { ping(h); h.Enqueue(0) }

func Registered(h Host) func() { return func() { h.Enqueue(0) } }

func Getters(h Host, p *pool.Pool) { _, _, _ = h.Scheduled(0), p.Schedule(), p.LaunchTime(0) }

type own struct{}

func (own) Submit(id int) {}

func Own() { own{}.Submit(0) }
