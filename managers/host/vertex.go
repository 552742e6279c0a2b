package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/immediate"
	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
	"github.com/fsmaudit/fsmaudit/managers/internal/ledger"
)

type vertex struct {
	Vertex
	engine    *engine
	state     vertexState
	ledger    *ledger.Ledger
	manager   managers.Manager
	consumers []consumer

	inCallback     bool
	queuedCalls    int
	inputsRead     int
	splits         int
	sourcesRunning int
	beforeStart    []managers.TaskID
	reached        []managers.VertexState
	watchers       []*vertex

	tasks     map[int]*task
	successes int
}

type consumer struct {
	*vertex
	movement managers.Movement
}

func newVertex(e *engine, spec Vertex) *vertex {
	if spec.Manager == nil {
		spec.Manager = managers.FactoryOf(immediate.New)
	}
	return &vertex{Vertex: spec, engine: e, state: vertexNew, ledger: ledger.New(spec.Name, spec.Tasks), tasks: map[int]*task{}}
}

func (v *vertex) begin() {
	v.fire(initialize)
	v.tell("the manager's factory", func() error {
		if v.manager = v.Manager(managerContext{v}); v.manager == nil {
			return errors.New("it returned nil")
		}
		return nil
	})
	v.tell("Initialize", func() error {
		err := v.manager.Initialize()
		v.locked(v.ledger.EndInitialize)
		return err
	})
	for _, input := range v.RootInputs {
		v.engine.slotQueue = append(v.engine.slotQueue, func() { v.readRootInput(input) })
	}
}

func (v *vertex) readRootInput(input RootInput) {
	var splits int
	v.engine.spawn(func() (err error) {
		if splits, err = input.Initialize(v.engine.ctx); err == nil && splits < 0 {
			err = fmt.Errorf("it has %d splits", splits)
		}
		return err
	}, func(err error) {
		if err != nil {
			v.fail(fmt.Errorf("root input %q: %w", input.Name, err))
			return
		}
		v.inputsRead++
		v.splits += splits
		v.tell("OnRootInputInitialized", func() error { return v.manager.OnRootInputInitialized(input.Name, splits) })
	})
}

// locked runs f, from inside a callback, with the engine's lock.
func (v *vertex) locked(f func()) {
	v.engine.mu.Lock()
	defer v.engine.mu.Unlock()
	f()
}

// tell queues a callback.
func (v *vertex) tell(name string, call func() error) {
	if !v.ended() {
		v.queuedCalls++
		v.engine.callbacks = append(v.engine.callbacks, callback{v, name, call})
	}
}

func (v *vertex) deliver(next callback) {
	v.queuedCalls--
	if err := v.callUnlocked(next.call); err != nil {
		v.fail(fmt.Errorf("%s: %w", next.name, err))
	}
	v.advance()
}

func (v *vertex) callUnlocked(call func() error) error {
	v.inCallback = true
	v.engine.mu.Unlock()
	defer func() {
		v.engine.mu.Lock()
		v.inCallback = false
	}()
	return guard.Call(call)
}

// advance takes the transitions that are due once the manager has heard all the news.
func (v *vertex) advance() {
	if v.ended() || v.queuedCalls > 0 {
		return
	}
	if v.state == vertexInitializing && v.inputsRead == len(v.RootInputs) {
		if v.inputsRead > 0 {
			v.ledger.AdoptSplits(v.splits)
		}
		if v.ledger.Tasks() != managers.UnknownCount {
			v.fire(inputsKnown)
		}
	}
	if v.ledger.Configured() && !slices.Contains(v.reached, managers.Configured) {
		if v.checkPartners(); v.ended() {
			return
		}
		v.announce(managers.Configured)
	}
	switch {
	case v.state == vertexReady && v.sourcesRunning == len(v.Inputs):
		v.start()
	case v.state == vertexRunning && v.queuedCalls == 0 && v.ledger.Configured() && v.successes == v.ledger.Tasks():
		v.finish()
	}
}

// checkPartners fails a one-to-one edge whose ends have come to differ in size,
// since some task's output or input would be missing.
func (v *vertex) checkPartners() {
	check := func(source, reader *vertex) {
		if from, to := source.ledger, reader.ledger; from.Configured() && to.Configured() && from.Tasks() != to.Tasks() {
			reader.fail(unequalPartners(to.Tasks(), source.Name, from.Tasks()))
		}
	}
	for _, edge := range v.Inputs {
		if edge.Movement == managers.OneToOne {
			check(v.engine.byName[edge.Source], v)
		}
	}
	for _, c := range v.consumers {
		if c.movement == managers.OneToOne {
			check(v, c.vertex)
		}
	}
}

func (v *vertex) start() {
	v.fire(sourcesStarted)
	completed := v.beforeStart
	v.tell("OnVertexStarted", func() error {
		v.locked(v.ledger.Start)
		return v.manager.OnVertexStarted(completed)
	})
	v.announce(managers.Running)
	for _, c := range v.consumers {
		c.sourcesRunning++
		// A turn in the queue, since a direct call would recurse as deep as the DAG is long.
		c.tell("", func() error { return nil })
	}
}

func (v *vertex) finish() {
	v.fire(tasksSucceeded)
	v.announce(managers.Succeeded)
	for _, c := range v.consumers {
		for _, index := range slices.Sorted(maps.Keys(c.tasks)) {
			c.tasks[index].wakeIfReady()
		}
	}
}

func (v *vertex) announce(state managers.VertexState) {
	if slices.Contains(v.reached, state) {
		return
	}
	v.reached = append(v.reached, state)
	for _, watcher := range v.watchers {
		watcher.hearState(v.Name, state)
	}
}

func (v *vertex) hearState(vertex string, state managers.VertexState) {
	if v.ledger.Watches(vertex, state) {
		v.tell("OnVertexStateUpdated", func() error { return v.manager.OnVertexStateUpdated(vertex, state) })
	}
}

func (v *vertex) hearSourceSuccess(task managers.TaskID) {
	if v.state == vertexRunning {
		v.tell("OnSourceTaskCompleted", func() error { return v.manager.OnSourceTaskCompleted(task) })
	} else if !v.ended() {
		v.beforeStart = append(v.beforeStart, task)
	}
}

func (v *vertex) fail(err error) {
	if !v.ended() {
		v.fire(fault)
	}
	v.engine.stop(fmt.Errorf("vertex %q: %w", v.Name, err))
}

func (v *vertex) kill() {
	if !v.ended() {
		v.fire(abort)
	}
	for _, t := range v.tasks {
		if t.accepts(kill) {
			t.fire(kill)
		}
	}
}
