package shapes

import "time"

type step[S any] struct {
	If   func(S) bool
	Then func(S) error
}

func nap[S any](S) error {
	time.Sleep(time.Second) // want `the action of a rule sleeps`
	return nil
}

var generic = &step[int]{Then: nap[int]}

var repairRules = []struct {
	guard  func() bool
	effect func()
}{
	{guard: func() bool { time.Sleep(1); return true }}, // want `the condition of a rule sleeps`
}

type leaseRule struct {
	expired func() bool
	renew   func()
}

type engine struct{ rules []leaseRule }

func (e *engine) AddRule(name string, when func() bool, then func()) {}

func (e *engine) start() {
	go func() {
		for _, rule := range e.rules {
			rule.renew()
		}
	}()
}

func (e *engine) settle() {
	time.Sleep(time.Second) // want `the action of rule "settle" sleeps`
}

func build(e *engine, ready chan bool) {
	e.AddRule("settle", func() bool { return true }, e.settle)

	wait := func() { <-ready } // want `waits to receive from ready`
	e.rules = append(e.rules, leaseRule{renew: wait})

	var late leaseRule
	late.renew = func() { time.Sleep(1) } // want `sleeps`
}

type Rule interface {
	Applies() bool
	Fire()
}

type evict struct{ done chan int }

func (*evict) Applies() bool { return true }

func (e *evict) Fire() {
	<-e.done // want `the action of rule evict waits to receive from e.done`
}

type backupRule struct{}

func (backupRule) Condition() bool {
	time.Sleep(1) // want `the condition of rule backupRule sleeps`
	return true
}

func (backupRule) Action() {}

type segment struct {
	written bool
	reply   chan int
}

func (s *segment) atGoal() bool { return s.written }

func (s *segment) applyRules() {
	if !s.written {
		<-s.reply // want `a rule of segment waits to receive`
	}
}
