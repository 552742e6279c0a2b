// Package managers is the contract between a vertex manager, the plugin that
// decides when the tasks of one vertex of a DAG may run, and its host.
//
// It follows the VertexManagerPlugin of Apache Tez, and adds a callback for the
// vertex's own tasks. It is an in-process library, not a cluster engine.
// Package host runs managers, and package managertest tests them.
package managers

import "fmt"

// A Manager schedules the tasks of one vertex. It must schedule each of them
// exactly once, and none before OnVertexStarted.
//
// The host delivers one callback at a time, not always on the same goroutine,
// and never from inside a [Context] method. A callback that returns an error or
// panics fails the vertex, and no other callback follows it.
type Manager interface {
	// Initialize is the first callback, and comes once.
	Initialize() error

	// OnRootInputInitialized comes before the start, once for each input that
	// the vertex reads from outside the DAG, with its number of splits.
	OnRootInputInitialized(input string, splits int) error

	// OnVertexStarted comes once, when the vertex's task count is known. It
	// carries the source tasks that have already succeeded, which
	// OnSourceTaskCompleted will not report.
	OnVertexStarted(completed []TaskID) error

	// OnSourceTaskCompleted reports that a task of a source vertex succeeded
	// after the start. A task that is run again is reported again.
	OnSourceTaskCompleted(task TaskID) error

	// OnTaskCompleted reports the end of an attempt at one of the vertex's own
	// tasks. After a failure the host retries the task by itself. An outcome
	// may be reported more than once.
	OnTaskCompleted(index int, success bool) error

	// OnEvent delivers a message from a task, at any time after Initialize.
	// A task that is run again sends its messages again.
	OnEvent(event Event) error

	// OnVertexStateUpdated reports a state asked for by [Context.WatchVertex].
	OnVertexStateUpdated(vertex string, state VertexState) error
}

// A Factory makes the manager of one vertex. It must not schedule.
type Factory func(Context) Manager

// FactoryOf turns a constructor that returns a concrete type into a [Factory].
func FactoryOf[M Manager](construct func(Context) M) Factory {
	return func(ctx Context) Manager { return construct(ctx) }
}

// Base ignores every callback but OnVertexStarted, which it lacks.
// A manager embeds it and overrides what it needs.
type Base struct{}

// Initialize does nothing.
func (Base) Initialize() error { return nil }

// OnRootInputInitialized does nothing.
func (Base) OnRootInputInitialized(string, int) error { return nil }

// OnSourceTaskCompleted does nothing.
func (Base) OnSourceTaskCompleted(TaskID) error { return nil }

// OnTaskCompleted does nothing.
func (Base) OnTaskCompleted(int, bool) error { return nil }

// OnEvent does nothing.
func (Base) OnEvent(Event) error { return nil }

// OnVertexStateUpdated does nothing.
func (Base) OnVertexStateUpdated(string, VertexState) error { return nil }

// A TaskID names a task by its vertex and its index there.
type TaskID struct {
	Vertex string
	Index  int
}

// String returns the task as "vertex[index]".
func (t TaskID) String() string { return fmt.Sprintf("%s[%d]", t.Vertex, t.Index) }

// An Event is a message from a task to the manager of a vertex.
type Event struct {
	// Producer is the task that sent the event. The host fills it in.
	Producer TaskID
	// Output, if not nil, says how much the producer wrote for the vertex.
	Output *OutputSize
	// EmptyTasks are tasks of the vertex that will have nothing to read.
	EmptyTasks []int
	// Payload is for a manager's own use.
	Payload []byte
}

// An OutputSize is the amount that one task wrote to one edge.
type OutputSize struct {
	Bytes int64
	// PartitionBytes, which may be nil, gives the bytes for each partition.
	PartitionBytes []int64
}
