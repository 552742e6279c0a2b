package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
)

// managerContext is the [managers.Context] of a vertex.
type managerContext struct{ vertex *vertex }

func (c managerContext) VertexName() string { return c.vertex.Name }

func (c managerContext) Payload() []byte { return []byte(c.vertex.Payload) }

func (c managerContext) Inputs() []managers.Edge { return slices.Clone(c.vertex.Inputs) }

func (c managerContext) TaskCount(name string) int {
	count := managers.UnknownCount
	if v := c.vertex.engine.byName[name]; v != nil {
		v.locked(func() { count = v.ledger.Tasks() })
	}
	return count
}

func (c managerContext) ScheduleTasks(indexes []int) error {
	return c.change("ScheduleTasks", func() error {
		if err := c.vertex.ledger.Schedule(indexes); err != nil {
			return err
		}
		for _, index := range indexes {
			c.vertex.addTask(index)
		}
		return nil
	})
}

func (c managerContext) PlanReconfiguration() error {
	return c.change("PlanReconfiguration", c.vertex.ledger.Plan)
}

func (c managerContext) Reconfigure(tasks, partitionsPerTask int) error {
	return c.change("Reconfigure", func() error { return c.vertex.ledger.Reconfigure(tasks, partitionsPerTask) })
}

func (c managerContext) DoneReconfiguring() error {
	return c.change("DoneReconfiguring", c.vertex.ledger.Done)
}

func (c managerContext) WatchVertex(name string, states ...managers.VertexState) error {
	return c.change("WatchVertex", func() error {
		watched := c.vertex.engine.byName[name]
		if watched == nil {
			return fmt.Errorf("cannot watch %q: there is no such vertex", name)
		}
		if err := c.vertex.ledger.Watch(name, states); err != nil {
			return err
		}
		watched.watchers = append(watched.watchers, c.vertex)
		for _, state := range watched.reached {
			c.vertex.hearState(name, state)
		}
		return nil
	})
}

// change applies a manager's request, and fails the vertex if it is refused.
func (c managerContext) change(method string, apply func() error) (err error) {
	v := c.vertex
	v.locked(func() {
		switch {
		case v.ended():
			err = fmt.Errorf("%s: vertex %q has ended as %s", method, v.Name, v.state)
			return
		case !v.inCallback:
			err = errors.New(method + " was called outside a callback")
		default:
			err = apply()
		}
		if err != nil {
			v.fail(err)
		}
	})
	return err
}
