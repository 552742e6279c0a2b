// Package immediate is a vertex manager that schedules all tasks in one call,
// as soon as the vertex has started and its sources are configured.
// It has no settings.
package immediate

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers"
)

// A Manager schedules all tasks of a vertex at once.
type Manager struct {
	managers.Base
	ctx managers.Context

	mu           sync.Mutex
	unconfigured map[string]bool
	started      bool
	scheduled    bool
}

// New returns the manager of the vertex that ctx describes.
func New(ctx managers.Context) *Manager {
	return &Manager{ctx: ctx, unconfigured: map[string]bool{}}
}

// Initialize refuses a payload, which can only be meant for another manager.
func (m *Manager) Initialize() error {
	if payload := m.ctx.Payload(); len(bytes.TrimSpace(payload)) > 0 {
		return fmt.Errorf("immediate: the manager has no settings, but the payload is %q", payload)
	}
	return nil
}

// OnVertexStarted watches the sources that may have tasks.
func (m *Manager) OnVertexStarted([]managers.TaskID) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.started = true
	for _, edge := range m.ctx.Inputs() {
		if m.ctx.TaskCount(edge.Source) == 0 {
			continue
		}
		m.unconfigured[edge.Source] = true
		if err := m.ctx.WatchVertex(edge.Source, managers.Configured); err != nil {
			return err
		}
	}
	return m.scheduleAll()
}

// OnVertexStateUpdated schedules the tasks if this is the last source to be configured.
func (m *Manager) OnVertexStateUpdated(vertex string, state managers.VertexState) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if state == managers.Configured {
		delete(m.unconfigured, vertex)
	}
	return m.scheduleAll()
}

func (m *Manager) scheduleAll() error {
	if !m.started || m.scheduled || len(m.unconfigured) > 0 {
		return nil
	}
	m.scheduled = true
	var all []int
	for index := range m.ctx.TaskCount(m.ctx.VertexName()) {
		all = append(all, index)
	}
	if len(all) == 0 {
		return nil
	}
	return m.ctx.ScheduleTasks(all)
}
