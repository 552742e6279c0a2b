package immediate_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/immediate"
	"github.com/fsmaudit/fsmaudit/managers/managertest"
)

func Example() {
	sources := []managertest.Source{{Name: "a", Tasks: 2}, {Name: "b", Tasks: managers.UnknownCount}, {Name: "empty"}}
	ctx := managertest.NewContext(managertest.Vertex{Tasks: 3, Sources: sources})
	manager := immediate.New(ctx)
	err := errors.Join(manager.Initialize(), ctx.Start(manager), manager.OnVertexStateUpdated("a", managers.Configured))
	fmt.Println(ctx.Batches(), err)
	err = manager.OnVertexStateUpdated("b", managers.Configured)
	fmt.Println(ctx.Batches(), err)
	// Output:
	// [] <nil>
	// [[0 1 2]] <nil>
}

func TestSchedulesOnce(t *testing.T) {
	ctx := managertest.NewContext(managertest.Vertex{Tasks: 2, Sources: []managertest.Source{{Name: "a", Tasks: 1}}})
	manager := immediate.New(ctx)
	err := errors.Join(ctx.Start(manager),
		manager.OnVertexStateUpdated("a", managers.Configured), manager.OnVertexStateUpdated("a", managers.Configured))
	if got := fmt.Sprint(ctx.Batches()); err != nil || got != "[[0 1]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestRefusesSettings(t *testing.T) {
	if immediate.New(managertest.NewContext(managertest.Vertex{Payload: "waveSize=2"})).Initialize() == nil {
		t.Error("a payload was accepted")
	}
}

func TestSeeded(t *testing.T) {
	managertest.Check(t, managers.FactoryOf(immediate.New), managertest.Options{
		Adjust: func(_ *rand.Rand, vertex *managertest.Vertex) {
			if len(vertex.Splits) == 2 {
				vertex.Tasks = managers.UnknownCount
			}
		},
		Invariant: func(s managertest.State) error {
			if batches := s.Context.Batches(); len(batches) > 1 || len(batches) == 1 && len(batches[0]) == 0 {
				return fmt.Errorf("the calls are %v, want at most one, not empty", batches)
			}
			return nil
		},
	})
}
