// Package shuffle is a vertex manager for the consumer of a scatter-gather
// edge, after Tez's ShuffleVertexManager. It schedules a growing share of its
// tasks while the sources finish (slow start), and can first merge tasks whose
// input would be small (auto-parallelism).
//
// Its payload holds key=value entries with semicolons between them:
//
//	minFraction=0.25            no task runs until each source is this far
//	maxFraction=0.75            all run once each is this far; by default at least minFraction
//	autoParallelism=false       merge tasks, judging by the sizes that events report
//	desiredTaskInput=104857600  the bytes that a merged task should read
//	minParallelism=1            the fewest tasks to merge down to
//	coarseSizes=false           compare partitions as 0, 1, 10, 100 or 1000 MiB
//
// Where events give partition sizes, the largest tasks are scheduled first.
package shuffle

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/internal/sources"
)

// A Manager schedules the tasks of a vertex as its sources progress.
type Manager struct {
	managers.Base
	ctx managers.Context

	mu          sync.Mutex
	settings    settings
	sources     *sources.Tracker
	earlyEvents []managers.Event
	sizes       *sizes

	started           bool
	undecided         bool // auto-parallelism may still change the task count
	unsorted          bool // partition sizes have come since pending was sorted
	tasks             int
	partitionsPerTask int
	pending           []int
}

// New returns the manager of the vertex that ctx describes.
func New(ctx managers.Context) *Manager { return &Manager{ctx: ctx} }

// Initialize reads the settings and watches the sources.
func (m *Manager) Initialize() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	var err error
	if m.settings, err = parseSettings(m.ctx.Payload()); err != nil {
		return fmt.Errorf("shuffle: %w", err)
	}
	if m.sources, err = sources.Watch(m.ctx); err != nil {
		return err
	}
	if !m.settings.autoParallelism {
		return nil
	}
	m.undecided = true
	return m.ctx.PlanReconfiguration()
}

// OnVertexStarted fails unless the vertex has a scatter-gather source.
func (m *Manager) OnVertexStarted(completed []managers.TaskID) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.ContainsFunc(m.ctx.Inputs(), func(edge managers.Edge) bool { return edge.Movement == managers.ScatterGather }) {
		return errors.New("shuffle: the vertex has no scatter-gather source")
	}
	m.started = true
	m.resize(m.ctx.TaskCount(m.ctx.VertexName()), 1)
	m.sizes = newSizes(m.tasks, m.settings.coarseSizes)
	for _, event := range m.earlyEvents {
		if err := m.recordSize(event); err != nil {
			return err
		}
	}
	m.earlyEvents = nil
	if err := m.sources.RecordSuccess(completed...); err != nil {
		return err
	}
	return m.advance()
}

// OnSourceTaskCompleted schedules the tasks that the sources' progress now allows.
func (m *Manager) OnSourceTaskCompleted(task managers.TaskID) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.sources.RecordSuccess(task); err != nil {
		return err
	}
	return m.advance()
}

// OnVertexStateUpdated learns how many tasks a source has.
func (m *Manager) OnVertexStateUpdated(vertex string, state managers.VertexState) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if state != managers.Configured {
		return nil
	}
	if err := m.sources.Configure(vertex); err != nil {
		return err
	}
	return m.advance()
}

// OnEvent records the first size report of each producer. It schedules nothing.
func (m *Manager) OnEvent(event managers.Event) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if event.Output == nil {
		return nil
	}
	if !m.started {
		m.earlyEvents = append(m.earlyEvents, event)
		return nil
	}
	return m.recordSize(event)
}

func (m *Manager) recordSize(event managers.Event) error {
	source, err := m.sources.SourceOf(event.Producer)
	if err != nil || source.Movement != managers.ScatterGather {
		return err
	}
	m.unsorted = m.unsorted || len(event.Output.PartitionBytes) > 0
	return m.sizes.add(event.Producer, *event.Output)
}

func (m *Manager) resize(tasks, partitionsPerTask int) {
	m.tasks, m.partitionsPerTask = tasks, partitionsPerTask
	m.pending = make([]int, tasks)
	for index := range m.pending {
		m.pending[index] = index
	}
}

func (m *Manager) advance() error {
	if !m.started || !m.sources.Configured() {
		return nil
	}
	progress := measureProgress(m.sources.All())
	if m.undecided {
		if m.tooEarlyToDecide(progress) {
			return nil
		}
		if err := m.decideParallelism(progress); err != nil {
			return err
		}
	}
	due := m.settings.target(progress, m.tasks) - (m.tasks - len(m.pending))
	if due <= 0 {
		return nil
	}
	if m.unsorted {
		m.sizes.sortLargestFirst(m.pending, m.partitionsPerTask)
		m.unsorted = false
	}
	batch := m.pending[:due]
	m.pending = m.pending[due:]
	return m.ctx.ScheduleTasks(batch)
}

func (m *Manager) tooEarlyToDecide(p progress) bool {
	if p.remaining && m.settings.target(p, m.tasks) == 0 {
		return true
	}
	return !m.lacksReports(p) && m.sizes.below(m.settings.desiredTaskInput) && p.fraction < m.settings.maxFraction
}

func (m *Manager) lacksReports(p progress) bool { return p.hasTasks && len(m.sizes.reported) == 0 }

func (m *Manager) decideParallelism(p progress) error {
	m.undecided = false
	wanted := max(m.sizes.tasksWanted(m.sources.All(), m.settings.desiredTaskInput, m.tasks), int(m.settings.minParallelism))
	if merged := m.tasks / wanted; merged > 1 && !m.lacksReports(p) {
		m.resize((m.tasks+merged-1)/merged, merged)
		if err := m.ctx.Reconfigure(m.tasks, merged); err != nil {
			return err
		}
	}
	return m.ctx.DoneReconfiguring()
}
