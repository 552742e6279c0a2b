// Package diff compares two versions of a program's state machines by what
// they do. Where the code stands, and in what order, is no difference.
package diff

import (
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
)

// A Result is the difference between two versions of a program.
type Result struct {
	// Machines are those that differ: the new version's in its order, then the removed ones.
	Machines  []*Machine
	Unchanged int
}

// A Status says what happened to a machine.
type Status string

const (
	Added   Status = "added"
	Removed Status = "removed"
	Changed Status = "changed"
)

// A Machine is the difference between two versions of one machine. One that
// was added or removed is compared with an empty machine.
type Machine struct {
	// Before is nil for an added machine, and After for a removed one.
	// They hold what [audit.Summaries] fills.
	Before, After *audit.Report

	States, Events Sets[string]
	ChangedStates  []Change[State]
	// Transitions are those in force, without the overridden ones. A handler's
	// name has its constructor arguments with it.
	Transitions        Sets[fsm.Transition]
	ChangedTransitions []Change[fsm.Transition]
	Defects            Sets[audit.Defect]
	Unresolved         Sets[fsm.Unresolved]
}

// Sets holds what only the new version has, and what only the old one has.
type Sets[T any] struct{ Added, Removed []T }

func (s Sets[T]) size() int { return len(s.Added) + len(s.Removed) }

// A Change is one thing in both versions.
type Change[T any] struct{ Before, After T }

// A State is a state and the role that the source gives it.
type State struct {
	Name           string
	Initial, Final bool
	Parent         string
}

// Status says whether the machine was added, removed or changed.
func (m *Machine) Status() Status {
	switch {
	case m.Before == nil:
		return Added
	case m.After == nil:
		return Removed
	}
	return Changed
}

// Latest returns the new version of the machine or, if it was removed, the old one.
func (m *Machine) Latest() *audit.Report {
	if m.After == nil {
		return m.Before
	}
	return m.After
}

// Machines compares the machines of two versions of a program.
func Machines(before, after []*fsm.Machine) Result {
	var result Result
	for _, pair := range match(audit.Summaries(before), audit.Summaries(after)) {
		if m := compare(pair.Before, pair.After); m.differs() {
			result.Machines = append(result.Machines, m)
		} else {
			result.Unchanged++
		}
	}
	return result
}

func (m *Machine) differs() bool {
	return m.Status() != Changed || m.Before.Machine.Name != m.After.Machine.Name || m.Before.Counts != m.After.Counts ||
		m.States.size()+m.Events.size()+m.Transitions.size()+m.Defects.size()+m.Unresolved.size()+len(m.ChangedStates)+len(m.ChangedTransitions) > 0
}

func compare(before, after *audit.Report) *Machine {
	m := &Machine{Before: before, After: after}
	empty := &audit.Report{Machine: &fsm.Machine{}}
	if before == nil {
		before = empty
	} else if after == nil {
		after = empty
	}
	itself := func(name string) string { return name }

	m.Events = Sets[string]{slices.Clone(after.Events), slices.Clone(before.Events)}
	pairOff(&m.Events, itself)
	m.States = Sets[string]{slices.Clone(after.States), slices.Clone(before.States)}
	oldRole, newRole := roles(before.Machine), roles(after.Machine)
	for _, kept := range pairOff(&m.States, itself) {
		if change := (Change[State]{oldRole(kept.Before), newRole(kept.After)}); change.Before != change.After {
			m.ChangedStates = append(m.ChangedStates, change)
		}
	}

	m.Transitions, m.ChangedTransitions = compareTransitions(before.Machine, after.Machine)

	m.Defects = Sets[audit.Defect]{audit.Defects(after.Machine), audit.Defects(before.Machine)}
	pairOff(&m.Defects, func(d audit.Defect) string { return d.Message })
	// A defect that is worded anew, because a handler was renamed, is still the same one.
	pairOff(&m.Defects, func(d audit.Defect) [3]string {
		if d.State == "" && d.Event == "" {
			return [3]string{d.Message}
		}
		return [3]string{d.Check, d.State, d.Event}
	})

	m.Unresolved = Sets[fsm.Unresolved]{slices.Clone(after.Machine.Unresolved), slices.Clone(before.Machine.Unresolved)}
	pairOff(&m.Unresolved, func(u fsm.Unresolved) string { return u.Reason })
	return m
}

func roles(m *fsm.Machine) func(name string) State {
	initial, final := setOf(m.Initial), setOf(m.Final)
	return func(name string) State { return State{name, initial[name], final[name], m.Parents[name]} }
}

// pairOff takes out of s, and returns, the pairs of a removed and an added item with one key.
func pairOff[T any, K comparable](s *Sets[T], key func(T) K) []Change[T] {
	waiting := map[K][]int{}
	for i, item := range s.Removed {
		k := key(item)
		waiting[k] = append(waiting[k], i)
	}
	var pairs []Change[T]
	var left Sets[T]
	paired := make([]bool, len(s.Removed))
	for _, item := range s.Added {
		k := key(item)
		if len(waiting[k]) == 0 {
			left.Added = append(left.Added, item)
			continue
		}
		i := waiting[k][0]
		waiting[k], paired[i] = waiting[k][1:], true
		pairs = append(pairs, Change[T]{s.Removed[i], item})
	}
	for i, item := range s.Removed {
		if !paired[i] {
			left.Removed = append(left.Removed, item)
		}
	}
	*s = left
	return pairs
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
