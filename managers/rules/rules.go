// Package rules is for schedulers written as rules instead of state machines,
// after Stutsman, Lee and Ousterhout (USENIX ATC 2015).
//
// A [Task] is some state, a goal, and rules that lead there from any state.
// Events only record facts; the rules work out the next step afresh each time,
// so a failure needs no code of its own for each moment at which it can strike.
package rules

import (
	"fmt"
	"slices"
)

// A Rule is a condition on a task's state, and what to do when it holds.
//
// Neither may block: while they run, no other rule does. An action may start a
// goroutine, which reports back through [Pool.Post]. It should make its
// condition false, or it will fire again in the next pass.
type Rule[S any] struct {
	Name string
	When func(S) bool
	Then func(S)
}

// A Task is state with its goal and rules. It belongs to one [Pool].
type Task struct {
	name   string
	atGoal func() bool
	// match returns the first rule that applies, or a nil action.
	match  func() (rule string, action func())
	active bool
}

// NewTask returns a task whose rules are tried in order, until goal holds.
func NewTask[S any](name string, state S, goal func(S) bool, rules []Rule[S]) (*Task, error) {
	if goal == nil {
		return nil, fmt.Errorf("rules: task %q has no goal", name)
	}
	for i, rule := range rules {
		if rule.When == nil || rule.Then == nil {
			return nil, fmt.Errorf("rules: task %q: rule %d (%q) needs both When and Then", name, i+1, rule.Name)
		}
	}
	rules = slices.Clone(rules)
	match := func() (string, func()) {
		for _, rule := range rules {
			if rule.When(state) {
				return rule.Name, func() { rule.Then(state) }
			}
		}
		return "", nil
	}
	return &Task{name: name, atGoal: func() bool { return goal(state) }, match: match}, nil
}
