package managers

import (
	"errors"
	"fmt"
)

// UnknownCount is the task count of a vertex that has none yet.
const UnknownCount = -1

// A Context is a manager's view of its host. Its methods may be called only
// from the manager's factory and callbacks.
//
// A call that returns an error has changed nothing, and fails the vertex even
// if the manager drops the error.
type Context interface {
	// VertexName returns the name of the managed vertex.
	VertexName() string
	// Payload returns the manager's settings.
	Payload() []byte
	// TaskCount returns the number of tasks of any vertex, or [UnknownCount].
	// The number may change until that vertex is [Configured].
	TaskCount(vertex string) int
	// Inputs returns the edges that lead to the managed vertex.
	Inputs() []Edge

	// ScheduleTasks lets tasks run, in the order given. Its error names the
	// task and wraps [ErrNotStarted], [ErrOutOfRange] or [ErrAlreadyScheduled].
	ScheduleTasks(indexes []int) error

	// PlanReconfiguration, called from Initialize, keeps the vertex from being
	// [Configured] until DoneReconfiguring.
	PlanReconfiguration() error
	// Reconfigure sets the task count. Task i then reads partitionsPerTask
	// partitions of each scatter-gather input, from i*partitionsPerTask on.
	// Above one partition for each task, the tasks must cover the declared
	// count exactly. It needs a plan, unless the count is unknown, and must come
	// before any task is scheduled.
	Reconfigure(tasks, partitionsPerTask int) error
	// DoneReconfiguring ends the plan, whether or not Reconfigure was called.
	DoneReconfiguring() error

	// WatchVertex asks for OnVertexStateUpdated whenever a vertex reaches one
	// of the states, or any state if none is given. States already reached are
	// replayed. A manager may watch each vertex once.
	WatchVertex(vertex string, states ...VertexState) error
}

// The reasons for which [Context.ScheduleTasks] refuses a task.
var (
	ErrNotStarted       = errors.New("scheduled before the vertex started")
	ErrOutOfRange       = errors.New("out of range")
	ErrAlreadyScheduled = errors.New("scheduled twice")
)

// An Edge leads from a source vertex to the vertex that holds it.
type Edge struct {
	Source   string
	Movement Movement
}

// A Movement says which tasks read a source task's output.
type Movement int

const (
	// ScatterGather gives each task its partitions of every source task's output.
	ScatterGather Movement = iota
	// Broadcast gives each task all of every source task's output.
	Broadcast
	// OneToOne gives each task the output of the source task with its index.
	OneToOne
)

// String returns the movement's name.
func (m Movement) String() string {
	switch m {
	case ScatterGather:
		return "scatter-gather"
	case Broadcast:
		return "broadcast"
	case OneToOne:
		return "one-to-one"
	}
	return fmt.Sprintf("Movement(%d)", int(m))
}

// A VertexState is a milestone of a vertex that managers can watch.
type VertexState string

const (
	// Configured means that the vertex's task count is final.
	Configured VertexState = "configured"
	// Running means that the vertex has started. It may precede Configured.
	Running VertexState = "running"
	// Succeeded means that all of the vertex's tasks have succeeded.
	Succeeded VertexState = "succeeded"
)
