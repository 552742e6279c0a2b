// Package ledger holds the rules of [managers.Context] for one vertex, so that
// the real host and the one for tests refuse the same calls.
package ledger

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
)

// A Ledger records what a manager has asked for. A refused call changes nothing.
type Ledger struct {
	vertex            string
	declared          int
	tasks             int
	partitionsPerTask int

	initialized bool
	started     bool
	planOpen    bool
	scheduled   map[int]bool
	watches     map[string][]managers.VertexState
}

// New returns the ledger of a vertex, whose count may be [managers.UnknownCount].
func New(vertex string, tasks int) *Ledger {
	return &Ledger{
		vertex: vertex, declared: tasks, tasks: tasks, partitionsPerTask: 1,
		scheduled: map[int]bool{}, watches: map[string][]managers.VertexState{},
	}
}

// Tasks returns the current task count.
func (l *Ledger) Tasks() int { return l.tasks }

// Partitions returns the half-open range of partitions that a task reads.
func (l *Ledger) Partitions(index int) (first, end int) {
	first = index * l.partitionsPerTask
	if l.partitionsPerTask == 1 || l.declared == managers.UnknownCount {
		return first, first + l.partitionsPerTask
	}
	return first, first + min(l.partitionsPerTask, l.declared-first)
}

// EndInitialize notes that the manager's Initialize has returned.
func (l *Ledger) EndInitialize() { l.initialized = true }

// AdoptSplits makes the splits of the root inputs the task count, unless there is one.
func (l *Ledger) AdoptSplits(splits int) {
	if l.tasks == managers.UnknownCount {
		l.declared, l.tasks = splits, splits
	}
}

// Start notes that the vertex is about to be told of its start.
func (l *Ledger) Start() { l.initialized, l.started = true, true }

// Started reports whether Start was called.
func (l *Ledger) Started() bool { return l.started }

// Configured reports whether the task count is final.
func (l *Ledger) Configured() bool {
	return l.initialized && !l.planOpen && l.tasks != managers.UnknownCount
}

// Schedule records all of the tasks, or none.
func (l *Ledger) Schedule(indexes []int) error {
	for position, index := range indexes {
		if reason := l.refuse(index); reason != nil {
			for _, recorded := range indexes[:position] {
				delete(l.scheduled, recorded)
			}
			return fmt.Errorf("task %s: %w", managers.TaskID{Vertex: l.vertex, Index: index}, reason)
		}
		l.scheduled[index] = true
	}
	return nil
}

func (l *Ledger) refuse(index int) error {
	switch {
	case !l.started:
		return managers.ErrNotStarted
	case index < 0 || index >= l.tasks:
		return fmt.Errorf("%w: the vertex has %d tasks", managers.ErrOutOfRange, l.tasks)
	case l.scheduled[index]:
		return managers.ErrAlreadyScheduled
	}
	return nil
}

// Plan opens a reconfiguration.
func (l *Ledger) Plan() error {
	switch {
	case l.initialized:
		return errors.New("PlanReconfiguration was called after Initialize")
	case l.planOpen:
		return errors.New("PlanReconfiguration was called twice")
	}
	l.planOpen = true
	return nil
}

// Reconfigure sets the task count.
func (l *Ledger) Reconfigure(tasks, partitionsPerTask int) error {
	switch {
	case tasks < 0 || partitionsPerTask < 1:
		return fmt.Errorf("cannot reconfigure to %d tasks of %d partitions each", tasks, partitionsPerTask)
	case len(l.scheduled) > 0:
		return errors.New("cannot reconfigure after a task was scheduled")
	case !l.planOpen && l.tasks != managers.UnknownCount:
		return errors.New("cannot reconfigure without PlanReconfiguration, or after DoneReconfiguring")
	case partitionsPerTask > 1 && l.declared != managers.UnknownCount && tasks != groups(l.declared, partitionsPerTask):
		return fmt.Errorf("%d tasks of %d partitions each do not cover %d partitions exactly", tasks, partitionsPerTask, l.declared)
	}
	l.tasks, l.partitionsPerTask = tasks, partitionsPerTask
	return nil
}

func groups(items, size int) int { return items/size + min(items%size, 1) }

// Done closes a reconfiguration.
func (l *Ledger) Done() error {
	if !l.planOpen {
		return errors.New("DoneReconfiguring was called without an open PlanReconfiguration")
	}
	l.planOpen = false
	return nil
}

var allStates = []managers.VertexState{managers.Configured, managers.Running, managers.Succeeded}

// Watch records a wish to hear of a vertex's states. No states means all.
func (l *Ledger) Watch(vertex string, states []managers.VertexState) error {
	if l.watches[vertex] != nil {
		return fmt.Errorf("vertex %q is watched twice", vertex)
	}
	for _, state := range states {
		if !slices.Contains(allStates, state) {
			return fmt.Errorf("cannot watch for %q: the states are %q", state, allStates)
		}
	}
	if len(states) == 0 {
		states = allStates
	}
	l.watches[vertex] = slices.Clone(states)
	return nil
}

// Watches reports whether the manager asked to hear of this state.
func (l *Ledger) Watches(vertex string, state managers.VertexState) bool {
	return slices.Contains(l.watches[vertex], state)
}

// Owed returns what the manager has yet to do for the vertex to finish, or nil.
func (l *Ledger) Owed() error {
	switch {
	case l.tasks == managers.UnknownCount:
		return errors.New("its task count was never set")
	case len(l.scheduled) < l.tasks:
		first := managers.TaskID{Vertex: l.vertex}
		for l.scheduled[first.Index] {
			first.Index++
		}
		return fmt.Errorf("task %s was never scheduled (%d of %d were)", first, len(l.scheduled), l.tasks)
	case l.planOpen:
		return errors.New("PlanReconfiguration was never followed by DoneReconfiguring")
	}
	return nil
}
