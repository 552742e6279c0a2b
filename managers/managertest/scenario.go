package managertest

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/internal/seeded"
)

// Each use of a seed has its own stream, so that shrinking one leaves the others alone.
const (
	shapeStream = iota
	adjustStream
	stepStream
	firstEventStream
)

// A scenario determines a run: a vertex, and the steps that precede a calm ending.
type scenario struct {
	factory managers.Factory
	options Options
	seed    uint64
	// shape is the vertex before Adjust. Shrinking it, and adjusting it afresh,
	// yields only vertices that the test could have been given anyway.
	shape Vertex
	steps []step
}

type stepKind int

const (
	initializeInput stepKind = iota
	configureSource
	deliverState
	startVertex
	sendEvent
	succeedSourceTask
	failTask
	succeedTask
	stepKinds
)

// A step is something that the host might do. It is skipped where it cannot happen.
type step struct {
	kind   stepKind
	source string
	index  int
}

func newScenario(factory managers.Factory, options Options, seed uint64) *scenario {
	random := seeded.Source(seed, shapeStream)
	shape := Vertex{Name: "vertex", Tasks: random.IntN(1 + 8*(1+random.IntN(3))), Payload: options.Payload, Cap: options.Cap}
	for _, name := range []string{"a", "b", "c"}[:random.IntN(4)] {
		source := Source{Name: name, Tasks: random.IntN(7), Movement: managers.ScatterGather}
		if len(shape.Sources) > 0 && random.IntN(2) == 0 {
			source.Movement = managers.Broadcast
		}
		shape.Sources = append(shape.Sources, source)
	}
	for range max(0, random.IntN(5)-2) {
		shape.Splits = append(shape.Splits, random.IntN(8))
	}
	return &scenario{factory: factory, options: options, seed: seed, shape: shape}
}

func (s *scenario) vertex() Vertex {
	vertex := s.shape
	vertex.Sources, vertex.Splits = slices.Clone(vertex.Sources), slices.Clone(vertex.Splits)
	if s.options.Adjust != nil {
		s.options.Adjust(seeded.Source(s.seed, adjustStream), &vertex)
	}
	vertex.Name = cmp.Or(vertex.Name, s.shape.Name)
	return vertex
}

// explore plays random steps, and records them in the scenario.
func (s *scenario) explore() *run {
	r := newRun(s)
	random := seeded.Source(s.seed, stepStream)
	// Uneven odds make some runs start late, some fail often, some never repeat.
	var kinds []stepKind
	for kind := range stepKinds {
		kinds = append(kinds, slices.Repeat([]stepKind{kind}, 1<<random.IntN(4))...)
	}
	size := 4 + max(r.vertex.Tasks, 0)
	for _, source := range r.vertex.Sources {
		size += source.Tasks
	}
	for budget := random.IntN(12 * size); budget > 0 && r.cause == nil; budget-- {
		next := r.randomStep(random, kinds[random.IntN(len(kinds))])
		if r.play(next) {
			s.steps = append(s.steps, next)
		}
	}
	r.finish()
	return r
}

func (r *run) randomStep(random *rand.Rand, kind stepKind) step {
	next := step{kind: kind}
	switch kind {
	case initializeInput:
		next.index = random.IntN(max(len(r.vertex.Splits), 1))
	case configureSource, sendEvent, succeedSourceTask:
		if len(r.vertex.Sources) > 0 {
			source := r.vertex.Sources[random.IntN(len(r.vertex.Sources))]
			next.source, next.index = source.Name, random.IntN(max(source.Tasks, 1))
		}
	case failTask, succeedTask:
		// An outcome for a task that has succeeded is a repeat, or a failure that comes late.
		tasks := r.unfinished()
		if len(tasks) == 0 || random.IntN(4) == 0 {
			tasks = r.ctx.Scheduled()
		}
		if len(tasks) > 0 {
			next.index = tasks[random.IntN(len(tasks))]
		}
	}
	return next
}

// replay plays the recorded steps.
func (s *scenario) replay() *run {
	r := newRun(s)
	for _, next := range s.steps {
		r.play(next)
	}
	r.finish()
	return r
}

// event returns what a source task sends, which is the same each time.
func (r *run) event(producer managers.TaskID) managers.Event {
	position := slices.IndexFunc(r.vertex.Sources, func(source Source) bool { return source.Name == producer.Vertex })
	random := seeded.Source(r.scenario.seed, firstEventStream+uint64(position)<<32+uint64(producer.Index))
	var event managers.Event
	if custom := r.scenario.options.Event; custom != nil {
		event = custom(random, producer)
	} else {
		event = r.randomEvent(random)
	}
	event.Producer = producer
	return event
}

func (r *run) randomEvent(random *rand.Rand) managers.Event {
	event := managers.Event{Output: &managers.OutputSize{}}
	scale := int64(1) << random.IntN(28)
	for range r.vertex.Tasks {
		bytes := random.Int64N(scale)
		event.Output.Bytes += bytes
		event.Output.PartitionBytes = append(event.Output.PartitionBytes, bytes)
	}
	// Only a final task count gives an index a meaning.
	if tasks := r.ctx.ledger.Tasks(); r.ctx.ledger.Configured() && tasks > 0 && random.IntN(4) == 0 {
		event.EmptyTasks = []int{random.IntN(tasks)}
	}
	return event
}
