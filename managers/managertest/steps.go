package managertest

import (
	"fmt"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
)

// play takes a step and reports whether it could happen.
func (r *run) play(next step) bool {
	switch next.kind {
	case initializeInput:
		return r.initializeInput(next.index)
	case deliverState:
		return r.deliverState()
	case startVertex:
		return r.startVertex()
	case failTask, succeedTask:
		return r.completeTask(next.index, next.kind == succeedTask)
	}
	position := slices.IndexFunc(r.vertex.Sources, func(source Source) bool { return source.Name == next.source })
	if position < 0 {
		return false
	}
	source := r.vertex.Sources[position]
	switch {
	case next.kind == configureSource:
		return r.configureSource(source)
	case next.index >= source.Tasks:
		return false
	case next.kind == sendEvent:
		r.sendEvent(managers.TaskID{Vertex: source.Name, Index: next.index})
	default:
		r.succeedSourceTask(source, next.index)
	}
	return true
}

func (r *run) initializeInput(input int) bool {
	if input >= len(r.vertex.Splits) || r.inputsDone[input] {
		return false
	}
	r.inputsDone[input] = true
	name, splits := fmt.Sprint("input", input), r.vertex.Splits[input]
	r.call(fmt.Sprintf("OnRootInputInitialized(%q, %d)", name, splits), func() error {
		err := r.manager.OnRootInputInitialized(name, splits)
		if len(r.inputsDone) == len(r.vertex.Splits) {
			total := 0
			for _, splits := range r.vertex.Splits {
				total += splits
			}
			r.ctx.ledger.AdoptSplits(total)
		}
		return err
	})
	return true
}

func (r *run) deliverState() bool {
	if len(r.undelivered) == 0 {
		return false
	}
	update := r.undelivered[0]
	r.undelivered = r.undelivered[1:]
	r.call(fmt.Sprintf("OnVertexStateUpdated(%q, %s)", update.vertex, update.state), func() error {
		return r.manager.OnVertexStateUpdated(update.vertex, update.state)
	})
	return true
}

func (r *run) startVertex() bool {
	if r.ctx.ledger.Started() || r.ctx.ledger.Tasks() == managers.UnknownCount || len(r.inputsDone) < len(r.vertex.Splits) {
		return false
	}
	r.reach(r.vertex.Name, managers.Running)
	r.call(fmt.Sprintf("OnVertexStarted(%v)", r.beforeStart), func() error { return r.ctx.Start(r.manager, r.beforeStart...) })
	return true
}

func (r *run) completeTask(index int, success bool) bool {
	if !slices.Contains(r.ctx.Scheduled(), index) {
		return false
	}
	if success {
		r.succeeded[index] = true
	}
	r.call(fmt.Sprintf("OnTaskCompleted(%d, %t)", index, success), func() error { return r.manager.OnTaskCompleted(index, success) })
	return true
}

func (r *run) isConfigured(source Source) bool {
	return slices.Contains(r.reached, stateUpdate{source.Name, managers.Configured})
}

func (r *run) configureSource(source Source) bool {
	if r.isConfigured(source) {
		return false
	}
	r.ctx.SetTaskCount(source.Name, source.Tasks)
	r.reach(source.Name, managers.Configured)
	r.noteIfSucceeded(source)
	return true
}

func (r *run) sendEvent(producer managers.TaskID) {
	r.sent[producer] = true
	event := r.event(producer)
	description := "OnEvent(from " + producer.String()
	if event.Output != nil {
		description += fmt.Sprintf(", %d bytes", event.Output.Bytes)
	}
	if len(event.EmptyTasks) > 0 {
		description += fmt.Sprintf(", empty tasks %v", event.EmptyTasks)
	}
	if len(event.Payload) > 0 {
		description += fmt.Sprintf(", payload %q", event.Payload)
	}
	for _, index := range event.EmptyTasks {
		r.empty[index] = true
	}
	r.call(description+")", func() error { return r.manager.OnEvent(event) })
}

func (r *run) succeedSourceTask(source Source, index int) {
	task := managers.TaskID{Vertex: source.Name, Index: index}
	if r.scenario.options.Event != nil && !r.sent[task] {
		r.sendEvent(task)
	}
	if !r.sourceTasks[task] {
		r.sourceTasks[task] = true
		r.sourcesDone[source.Name]++
	}
	if r.ctx.ledger.Started() {
		r.call(fmt.Sprintf("OnSourceTaskCompleted(%s)", task), func() error { return r.manager.OnSourceTaskCompleted(task) })
	} else {
		r.beforeStart = append(r.beforeStart, task)
	}
	r.noteIfSucceeded(source)
}

func (r *run) noteIfSucceeded(source Source) {
	if r.isConfigured(source) && r.sourcesDone[source.Name] == source.Tasks {
		r.reach(source.Name, managers.Succeeded)
	}
}
