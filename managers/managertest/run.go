package managertest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

// A run is a simulated host with one manager.
type run struct {
	scenario *scenario
	vertex   Vertex
	ctx      *Context
	manager  managers.Manager

	inputsDone  map[int]bool
	reached     []stateUpdate
	undelivered []stateUpdate
	sent        map[managers.TaskID]bool
	sourceTasks map[managers.TaskID]bool // those that succeeded
	sourcesDone map[string]int
	beforeStart []managers.TaskID
	succeeded   map[int]bool
	empty       map[int]bool

	trace []string
	cause error
}

type stateUpdate struct {
	vertex string
	state  managers.VertexState
}

func newRun(s *scenario) *run {
	r := &run{
		scenario: s, vertex: s.vertex(),
		inputsDone: map[int]bool{}, succeeded: map[int]bool{}, empty: map[int]bool{},
		sent: map[managers.TaskID]bool{}, sourceTasks: map[managers.TaskID]bool{}, sourcesDone: map[string]int{},
	}
	r.ctx = NewContext(r.vertex)
	r.ctx.onCall = func(call string) { r.trace = append(r.trace, "  "+call) }
	r.ctx.onWatch = r.replayStates
	for position, source := range r.vertex.Sources {
		// Until a source is configured, its count may be right, unknown or too high.
		switch (s.seed + uint64(position)) % 3 {
		case 1:
			r.ctx.SetTaskCount(source.Name, managers.UnknownCount)
		case 2:
			r.ctx.SetTaskCount(source.Name, 2*source.Tasks)
		}
		r.reach(source.Name, managers.Running)
	}
	r.call("construct", func() error {
		if r.manager = s.factory(r.ctx); r.manager == nil {
			return errors.New("the factory returned nil")
		}
		return nil
	})
	r.call("Initialize()", func() error {
		defer r.ctx.ledger.EndInitialize()
		return r.manager.Initialize()
	})
	return r
}

// call delivers one callback, unless the run has failed, and tests the invariants.
func (r *run) call(description string, callback func() error) {
	if r.cause != nil {
		return
	}
	r.trace = append(r.trace, description)
	err := guard.Call(callback)
	if r.cause = cmp.Or(r.ctx.Err(), err); r.cause != nil {
		return
	}
	if r.ctx.ledger.Configured() {
		r.reach(r.vertex.Name, managers.Configured)
	}
	unfinished := r.unfinished()
	if r.vertex.Cap > 0 && len(unfinished) > r.vertex.Cap {
		r.cause = fmt.Errorf("the cap is %d, but tasks %v are scheduled and unfinished", r.vertex.Cap, unfinished)
	} else if invariant := r.scenario.options.Invariant; invariant != nil {
		state := State{Vertex: r.vertex, Manager: r.manager, Context: r.ctx, Unfinished: unfinished, SourcesDone: maps.Clone(r.sourcesDone)}
		r.cause = guard.Call(func() error { return invariant(state) })
	}
}

func (r *run) unfinished() []int {
	return slices.DeleteFunc(r.ctx.Scheduled(), func(index int) bool { return r.succeeded[index] || r.empty[index] })
}

func (r *run) reach(vertex string, state managers.VertexState) {
	update := stateUpdate{vertex, state}
	if slices.Contains(r.reached, update) {
		return
	}
	r.reached = append(r.reached, update)
	if r.ctx.Watches(vertex, state) {
		r.undelivered = append(r.undelivered, update)
	}
}

func (r *run) replayStates(vertex string) {
	for _, update := range r.reached {
		if update.vertex == vertex && r.ctx.Watches(vertex, update.state) {
			r.undelivered = append(r.undelivered, update)
		}
	}
}

// finish lets everything that is still due happen, without faults, and then
// demands that the manager owes nothing.
func (r *run) finish() {
	for input := range r.vertex.Splits {
		r.initializeInput(input)
	}
	r.settle()
	for _, source := range r.vertex.Sources {
		r.configureSource(source)
		r.settle()
	}
	for _, source := range r.vertex.Sources {
		for index := range source.Tasks {
			if !r.sourceTasks[managers.TaskID{Vertex: source.Name, Index: index}] {
				r.succeedSourceTask(source, index)
				r.settle()
			}
		}
	}
	for next := 0; next < len(r.ctx.batches); next++ {
		for _, index := range r.ctx.batches[next] {
			if !r.succeeded[index] {
				r.completeTask(index, true)
				r.settle()
			}
		}
	}
	if owed := r.ctx.ledger.Owed(); r.cause == nil && owed != nil {
		r.cause = fmt.Errorf("the vertex never finishes: %w", owed)
	}
}

func (r *run) settle() {
	for busy := true; busy && r.cause == nil; {
		busy = r.deliverState() || r.startVertex()
	}
}
