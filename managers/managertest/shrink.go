package managertest

import (
	"errors"
	"iter"
	"regexp"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

// shrink returns the run of the smallest scenario found that fails as failed did.
func shrink(current *scenario, failed *run) *run {
	kind := kindOf(failed.cause)
	for improved := true; improved; {
		improved = false
		for candidate := range current.smaller() {
			if candidate.vertex().validate() != nil {
				continue
			}
			if result := candidate.replay(); result.cause != nil && kindOf(result.cause) == kind {
				current, failed, improved = candidate, result, true
				break
			}
		}
	}
	return failed
}

var particulars = regexp.MustCompile(`\[[^\]]*\]|"[^"]*"|\d+`)

// kindOf drops from an error what changes when a run shrinks.
func kindOf(cause error) string {
	text := cause.Error()
	if panicked, ok := errors.AsType[*guard.Panic](cause); ok {
		text = panicked.Summary
	}
	return particulars.ReplaceAllString(text, "")
}

// smaller yields scenarios with one thing taken away, the boldest first.
func (s *scenario) smaller() iter.Seq[*scenario] {
	return func(yield func(*scenario) bool) {
		for _, shape := range smallerShapes(s.shape) {
			candidate := *s
			candidate.shape = shape
			if !yield(&candidate) {
				return
			}
		}
		for length := len(s.steps); length > 0; length /= 2 {
			for first := 0; first+length <= len(s.steps); first += length {
				candidate := *s
				candidate.steps = without(s.steps, first, length)
				if !yield(&candidate) {
					return
				}
			}
		}
		for task := range s.shape.Tasks {
			if !yield(s.withoutTask(task)) {
				return
			}
		}
	}
}

// withoutTask drops one task with its steps, and renumbers those after it.
func (s *scenario) withoutTask(task int) *scenario {
	candidate := *s
	candidate.shape.Tasks--
	candidate.steps = nil
	for _, next := range s.steps {
		if next.kind == failTask || next.kind == succeedTask {
			if next.index == task {
				continue
			}
			if next.index > task {
				next.index--
			}
		}
		candidate.steps = append(candidate.steps, next)
	}
	return &candidate
}

func smallerShapes(shape Vertex) []Vertex {
	var shapes []Vertex
	for tasks := range shape.Tasks {
		next := shape
		next.Tasks = tasks
		shapes = append(shapes, next)
	}
	for position, source := range shape.Sources {
		next := shape
		next.Sources = without(shape.Sources, position, 1)
		shapes = append(shapes, next)
		for tasks := range source.Tasks {
			next.Sources = slices.Clone(shape.Sources)
			next.Sources[position].Tasks = tasks
			shapes = append(shapes, next)
		}
	}
	for position := range shape.Splits {
		next := shape
		next.Splits = without(shape.Splits, position, 1)
		shapes = append(shapes, next)
	}
	return shapes
}

func without[T any](items []T, first, length int) []T {
	return slices.Concat(items[:first], items[first+length:])
}
