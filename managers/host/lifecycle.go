package host

import "fmt"

type (
	vertexState string
	vertexEvent string
)

const (
	vertexNew          vertexState = "new"
	vertexInitializing vertexState = "initializing"
	vertexReady        vertexState = "ready"
	vertexRunning      vertexState = "running"
	vertexSucceeded    vertexState = "succeeded"
	vertexFailed       vertexState = "failed"
	vertexKilled       vertexState = "killed"
)

const (
	initialize     vertexEvent = "initialize"
	inputsKnown    vertexEvent = "inputs known"
	sourcesStarted vertexEvent = "sources started"
	tasksSucceeded vertexEvent = "tasks succeeded"
	fault          vertexEvent = "fault"
	abort          vertexEvent = "abort"
)

var vertexLifecycle = map[vertexState]map[vertexEvent]vertexState{
	vertexNew:          {initialize: vertexInitializing, abort: vertexKilled},
	vertexInitializing: {inputsKnown: vertexReady, fault: vertexFailed, abort: vertexKilled},
	vertexReady:        {sourcesStarted: vertexRunning, fault: vertexFailed, abort: vertexKilled},
	vertexRunning:      {tasksSucceeded: vertexSucceeded, fault: vertexFailed, abort: vertexKilled},
}

type (
	taskState string
	taskEvent string
)

const (
	taskScheduled taskState = "scheduled"
	taskRunning   taskState = "running"
	taskWaiting   taskState = "waiting" // for its inputs, without a slot
	taskResumable taskState = "resumable"
	taskStopping  taskState = "stopping"
	taskSucceeded taskState = "succeeded"
	taskFailed    taskState = "failed"
	taskKilled    taskState = "killed"
)

const (
	slotGranted taskEvent = "slot granted"
	awaitInputs taskEvent = "await inputs"
	inputsReady taskEvent = "inputs ready"
	succeed     taskEvent = "succeed"
	retry       taskEvent = "retry"
	giveUp      taskEvent = "give up"
	kill        taskEvent = "kill"
	exit        taskEvent = "exit"
)

var taskLifecycle = map[taskState]map[taskEvent]taskState{
	taskScheduled: {slotGranted: taskRunning, kill: taskKilled},
	taskRunning:   {awaitInputs: taskWaiting, succeed: taskSucceeded, retry: taskScheduled, giveUp: taskFailed, kill: taskStopping},
	taskWaiting:   {inputsReady: taskResumable, kill: taskStopping},
	taskResumable: {slotGranted: taskRunning, kill: taskStopping},
	taskStopping:  {exit: taskKilled},
}

func (v *vertex) ended() bool { return len(vertexLifecycle[v.state]) == 0 }

func (v *vertex) fire(event vertexEvent) {
	next, allowed := vertexLifecycle[v.state][event]
	if !allowed {
		v.engine.stop(fmt.Errorf("host: internal error: vertex %q got %q while %s", v.Name, event, v.state))
		return
	}
	v.state = next
}

func (t *task) accepts(event taskEvent) bool {
	_, allowed := taskLifecycle[t.state][event]
	return allowed
}

func (t *task) fire(event taskEvent) {
	next, allowed := taskLifecycle[t.state][event]
	if !allowed {
		t.vertex.engine.stop(fmt.Errorf("host: internal error: task %s got %q while %s", t.id, event, t.state))
		return
	}
	t.state = next
}
