// Package managertest tests vertex managers. [Context] stands in for the host
// in unit tests, and [Check] drives any manager through seeded runs.
package managertest

import (
	"fmt"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/internal/ledger"
)

// A Vertex describes the vertex under test.
type Vertex struct {
	Name    string // "vertex" by default
	Tasks   int    // may be [managers.UnknownCount]
	Payload string
	Sources []Source

	// Splits holds, for [Check], the number of splits of each root input.
	// The inputs are called input0, input1 and so on.
	Splits []int
	// Cap is, for [Check], the most tasks that may be scheduled and unfinished
	// at one time, or 0 for no limit. A task that an event called empty does not count.
	Cap int
}

// A Source is a vertex that the vertex under test reads.
type Source struct {
	Name     string
	Tasks    int
	Movement managers.Movement
}

// A Context is a [managers.Context] that records what a manager asks for, and
// refuses what a real host would. It delivers no callback by itself.
// It is not safe for concurrent use.
type Context struct {
	vertex  Vertex
	ledger  *ledger.Ledger
	counts  map[string]int
	batches [][]int
	refusal error

	onCall  func(description string)
	onWatch func(vertex string)
}

// NewContext returns the context of a vertex that has not started.
func NewContext(vertex Vertex) *Context {
	if vertex.Name == "" {
		vertex.Name = "vertex"
	}
	c := &Context{vertex: vertex, ledger: ledger.New(vertex.Name, vertex.Tasks), counts: map[string]int{}}
	for _, source := range vertex.Sources {
		c.counts[source.Name] = source.Tasks
	}
	return c
}

// Start starts the vertex, so that tasks may be scheduled, and calls the
// manager's OnVertexStarted.
func (c *Context) Start(manager managers.Manager, completed ...managers.TaskID) error {
	c.ledger.Start()
	return manager.OnVertexStarted(completed)
}

// SetTaskCount changes what TaskCount returns for a source.
func (c *Context) SetTaskCount(source string, tasks int) { c.counts[source] = tasks }

// Batches returns the argument of each accepted call of ScheduleTasks.
func (c *Context) Batches() [][]int {
	batches := slices.Clone(c.batches)
	for i, batch := range batches {
		batches[i] = slices.Clone(batch)
	}
	return batches
}

// Scheduled returns the scheduled tasks, in the order in which they were scheduled.
func (c *Context) Scheduled() []int { return slices.Concat(c.batches...) }

// Configured reports whether the vertex has started with a final task count.
func (c *Context) Configured() bool { return c.ledger.Started() && c.ledger.Configured() }

// Watches reports whether the manager has asked to hear of a vertex's state.
func (c *Context) Watches(vertex string, state managers.VertexState) bool {
	return c.ledger.Watches(vertex, state)
}

// Err returns the first refusal, even if the manager dropped it.
func (c *Context) Err() error { return c.refusal }

// VertexName implements [managers.Context].
func (c *Context) VertexName() string { return c.vertex.Name }

// Payload implements [managers.Context].
func (c *Context) Payload() []byte { return []byte(c.vertex.Payload) }

// TaskCount implements [managers.Context].
func (c *Context) TaskCount(vertex string) int {
	if vertex == c.vertex.Name {
		return c.ledger.Tasks()
	}
	if count, found := c.counts[vertex]; found {
		return count
	}
	return managers.UnknownCount
}

// Inputs implements [managers.Context].
func (c *Context) Inputs() []managers.Edge {
	var edges []managers.Edge
	for _, source := range c.vertex.Sources {
		edges = append(edges, managers.Edge{Source: source.Name, Movement: source.Movement})
	}
	return edges
}

// ScheduleTasks implements [managers.Context].
func (c *Context) ScheduleTasks(indexes []int) error {
	err := c.ledger.Schedule(indexes)
	if err == nil {
		c.batches = append(c.batches, slices.Clone(indexes))
	}
	return c.record(fmt.Sprintf("ScheduleTasks(%v)", indexes), err)
}

// PlanReconfiguration implements [managers.Context].
func (c *Context) PlanReconfiguration() error {
	return c.record("PlanReconfiguration()", c.ledger.Plan())
}

// Reconfigure implements [managers.Context].
func (c *Context) Reconfigure(tasks, partitionsPerTask int) error {
	return c.record(fmt.Sprintf("Reconfigure(%d, %d)", tasks, partitionsPerTask), c.ledger.Reconfigure(tasks, partitionsPerTask))
}

// DoneReconfiguring implements [managers.Context].
func (c *Context) DoneReconfiguring() error {
	return c.record("DoneReconfiguring()", c.ledger.Done())
}

// WatchVertex implements [managers.Context].
func (c *Context) WatchVertex(vertex string, states ...managers.VertexState) error {
	call := fmt.Sprintf("WatchVertex(%q, %v)", vertex, states)
	if _, found := c.counts[vertex]; !found && vertex != c.vertex.Name {
		return c.record(call, fmt.Errorf("cannot watch %q: there is no such vertex", vertex))
	}
	err := c.ledger.Watch(vertex, states)
	if err == nil && c.onWatch != nil {
		c.onWatch(vertex)
	}
	return c.record(call, err)
}

func (c *Context) record(call string, refusal error) error {
	if c.onCall != nil {
		c.onCall(call)
	}
	if c.refusal == nil {
		c.refusal = refusal
	}
	return refusal
}
