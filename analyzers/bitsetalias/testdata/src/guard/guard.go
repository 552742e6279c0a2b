// Package guard has sets that keep a task from being scheduled twice.
package guard

import (
	"github.com/bits-and-blooms/bitset"
	"k8s.io/apimachinery/pkg/util/sets"
)

type Cluster interface{ Submit(name string) }

type Rollout struct {
	cluster          Cluster
	names            []string
	sent, ok, failed sets.Set[string]
}

func (r *Rollout) step() {
	for _, name := range r.names {
		if !r.sent.Has(name) {
			r.sent.Insert(name)
			r.cluster.Submit(name)
			return
		}
	}
}

func (r *Rollout) OnReady(name string) {
	r.ok.Insert(name)
	r.sent.Delete(r.ok.UnsortedList()...) // want `r.sent records what has been scheduled`
	if r.sent.Len() == 0 {
		r.step()
	}
}

func (r *Rollout) OnTick() {
	for name := range r.ok {
		delete(r.sent, name) // want `r.sent records what has been scheduled`
	}
	if len(r.sent) == 0 {
		r.step()
	}
}

func (r *Rollout) OnRetry() {
	r.sent.Delete(r.failed.UnsortedList()...)
	if r.sent.Len() == 0 {
		r.step()
	}
}

type Host interface{ Launch(task uint) }

type Stage struct {
	host          Host
	issued, ended *bitset.BitSet
}

func (s *Stage) claim(task uint) bool {
	if s.issued.Test(task) {
		return false
	}
	s.issued.Set(task)
	return true
}

func (s *Stage) release() {
	for task := range uint(8) {
		if s.claim(task) {
			s.host.Launch(task)
		}
	}
}

func (s *Stage) forgetEnded() { s.issued.InPlaceDifference(s.ended) }

func (s *Stage) OnEnd(task uint) {
	s.ended.Set(task)
	s.forgetEnded() // want `s.issued records what has been scheduled`
	if s.issued.None() {
		s.release()
	}
}

// A Drain's set holds what is still to be scheduled, so it is meant to shrink.
type Drain struct {
	host          Host
	todo, skipped *bitset.BitSet
}

func (d *Drain) Add(task uint) { d.todo.Set(task); d.pump() }

func (d *Drain) pump() {
	d.todo.InPlaceDifference(d.skipped)
	if d.todo.None() {
		return
	}
	for task := range uint(8) {
		if d.todo.Test(task) {
			d.todo.Clear(task)
			d.host.Launch(task)
		}
	}
}

// A Window tests both of its sets, so neither needs to keep what the other has.
type Window struct {
	host          Host
	running, done *bitset.BitSet
}

func (w *Window) fill() {
	for task := range uint(8) {
		if !w.running.Test(task) && !w.done.Test(task) {
			w.running.Set(task)
			w.host.Launch(task)
		}
	}
}

func (w *Window) OnDone(task uint) {
	w.done.Set(task)
	w.running.InPlaceDifference(w.done)
	if w.running.None() {
		w.fill()
	}
}
