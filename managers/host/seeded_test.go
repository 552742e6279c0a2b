package host_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/host"
	"github.com/fsmaudit/fsmaudit/managers/internal/seeded"
	"github.com/fsmaudit/fsmaudit/managers/shuffle"
	"github.com/fsmaudit/fsmaudit/managers/waving"
)

// A trial watches one random DAG from inside its tasks.
type trial struct {
	options host.Options
	dag     []host.Vertex

	mu         sync.Mutex
	working    int
	covered    map[string]map[int]int // by vertex and partition: successes
	violations []error
}

func (tr *trial) update(f func()) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	f()
}

func (tr *trial) work(duration time.Duration) {
	tr.update(func() {
		if tr.working++; tr.working > tr.options.Parallelism {
			tr.violations = append(tr.violations, fmt.Errorf("%d attempts work at once", tr.working))
		}
	})
	time.Sleep(duration)
	tr.update(func() { tr.working-- })
}

func (tr *trial) requireDone(vertex host.Vertex) {
	for partition := range vertex.Tasks {
		if count := tr.covered[vertex.Name][partition]; count != 1 {
			tr.violations = append(tr.violations, fmt.Errorf("partition %d of %s is done %d times", partition, vertex.Name, count))
		}
	}
}

func (tr *trial) addVertex(random *rand.Rand) {
	vertex := host.Vertex{Name: fmt.Sprint("v", len(tr.dag)), Tasks: random.IntN(7)}
	var sources []host.Vertex
	for _, earlier := range tr.dag {
		if random.IntN(2) == 0 {
			sources, vertex.Inputs = append(sources, earlier), append(vertex.Inputs, managers.Edge{Source: earlier.Name})
		}
	}
	switch choice := random.IntN(3); {
	case choice == 0:
		vertex.Manager, vertex.Payload = managers.FactoryOf(waving.New), fmt.Sprint("waitForSources=", random.IntN(2) == 0)
	case choice == 1 && len(sources) > 0:
		vertex.Manager, vertex.Payload = managers.FactoryOf(shuffle.New), fmt.Sprint("autoParallelism=", random.IntN(2) == 0)
	}
	failures, durations := random.Perm(vertex.Tasks), random.Perm(vertex.Tasks)
	tr.covered[vertex.Name] = map[int]int{}
	vertex.Run = func(_ context.Context, attempt *host.Attempt) error {
		duration := time.Duration(1+durations[attempt.Task.Index]) * time.Second
		tr.work(duration)
		if err := attempt.WaitForInputs(); err != nil {
			return err
		}
		tr.work(duration)
		if attempt.Number <= failures[attempt.Task.Index]%tr.options.MaxAttempts {
			return errors.New("an injected failure")
		}
		tr.update(func() {
			for _, source := range sources {
				tr.requireDone(source)
			}
			for partition := attempt.FirstPartition; partition < attempt.EndPartition; partition++ {
				tr.covered[vertex.Name][partition]++
			}
		})
		return tr.reportSize(attempt)
	}
	tr.dag = append(tr.dag, vertex)
}

func (tr *trial) reportSize(attempt *host.Attempt) (err error) {
	for _, consumer := range tr.dag {
		for _, edge := range consumer.Inputs {
			if edge.Source == attempt.Task.Vertex {
				err = errors.Join(err, attempt.Send(consumer.Name, managers.Event{Output: &managers.OutputSize{Bytes: 40 << 20}}))
			}
		}
	}
	return err
}

// Time is simulated, and synctest also fails a run that leaves a goroutine blocked.
func TestSeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seeded.Each(t, 200, func(random *rand.Rand) error {
			tr := &trial{options: host.Options{Parallelism: 1 + random.IntN(4), MaxAttempts: 1 + random.IntN(3)}, covered: map[string]map[int]int{}}
			for range 1 + random.IntN(5) {
				tr.addVertex(random)
			}
			timeout := time.Hour
			if random.IntN(4) == 0 {
				timeout = time.Duration(random.IntN(60)) * time.Second
			}
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			err := host.Run(ctx, tr.dag, tr.options)
			if tr.working > 0 {
				return errors.New("an attempt outlives the run")
			}
			if err == context.DeadlineExceeded && timeout < time.Hour {
				return errors.Join(tr.violations...)
			}
			for _, vertex := range tr.dag {
				tr.requireDone(vertex)
			}
			return errors.Join(append(tr.violations, err)...)
		})
	})
}
