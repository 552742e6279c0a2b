// Package sources tracks how far the source vertices of a vertex have come.
package sources

import (
	"fmt"

	"github.com/fsmaudit/fsmaudit/managers"
)

// A Source is the progress of one source vertex.
type Source struct {
	managers.Edge
	// Tasks is [managers.UnknownCount] until the source is configured.
	Tasks     int
	succeeded map[int]bool
}

// Done returns how many different tasks have succeeded.
func (s *Source) Done() int { return len(s.succeeded) }

// A Tracker follows all sources of one vertex.
type Tracker struct {
	ctx    managers.Context
	all    []*Source
	byName map[string]*Source
}

// Watch asks the host to report when each source is configured.
func Watch(ctx managers.Context) (*Tracker, error) {
	t := &Tracker{ctx: ctx, byName: map[string]*Source{}}
	for _, edge := range ctx.Inputs() {
		source := &Source{Edge: edge, Tasks: managers.UnknownCount, succeeded: map[int]bool{}}
		t.all = append(t.all, source)
		t.byName[edge.Source] = source
		if err := ctx.WatchVertex(edge.Source, managers.Configured); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// All returns the sources in the order of the vertex's inputs.
func (t *Tracker) All() []*Source { return t.all }

// SourceOf returns the source that holds a task.
func (t *Tracker) SourceOf(task managers.TaskID) (*Source, error) {
	source, err := t.find(task.Vertex)
	if err != nil {
		return nil, err
	}
	if task.Index < 0 || source.Tasks != managers.UnknownCount && task.Index >= source.Tasks {
		return nil, outOfRange(task)
	}
	return source, nil
}

func (t *Tracker) find(vertex string) (*Source, error) {
	source := t.byName[vertex]
	if source == nil {
		return nil, fmt.Errorf("vertex %q is not a source of %q", vertex, t.ctx.VertexName())
	}
	return source, nil
}

// Configure reads the task count of a source, which is now final.
func (t *Tracker) Configure(vertex string) error {
	source, err := t.find(vertex)
	if err != nil {
		return err
	}
	if source.Tasks != managers.UnknownCount {
		return fmt.Errorf("source %q is configured twice", vertex)
	}
	source.Tasks = t.ctx.TaskCount(vertex)
	highest := -1
	for index := range source.succeeded {
		highest = max(highest, index)
	}
	if highest >= source.Tasks {
		return outOfRange(managers.TaskID{Vertex: vertex, Index: highest})
	}
	return nil
}

// RecordSuccess notes that source tasks succeeded. A repeat counts once.
func (t *Tracker) RecordSuccess(tasks ...managers.TaskID) error {
	for _, task := range tasks {
		source, err := t.SourceOf(task)
		if err != nil {
			return err
		}
		source.succeeded[task.Index] = true
	}
	return nil
}

// Configured reports whether every source is configured.
func (t *Tracker) Configured() bool {
	for _, source := range t.all {
		if source.Tasks == managers.UnknownCount {
			return false
		}
	}
	return true
}

// Finished reports whether every source is configured and all its tasks have succeeded.
func (t *Tracker) Finished() bool {
	for _, source := range t.all {
		if source.Done() != source.Tasks {
			return false
		}
	}
	return true
}

func outOfRange(task managers.TaskID) error {
	return fmt.Errorf("source task %s: %w", task, managers.ErrOutOfRange)
}
