package host_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/host"
	"github.com/fsmaudit/fsmaudit/managers/shuffle"
)

func splits(count int) []host.RootInput {
	return []host.RootInput{{Name: "files", Initialize: func(context.Context) (int, error) { return count, nil }}}
}

func TestMergedTasksStayWithinTheSplits(t *testing.T) {
	var ranges []string
	dag := []host.Vertex{
		{Name: "map", Tasks: 1, Run: func(_ context.Context, attempt *host.Attempt) error {
			return attempt.Send("reduce", managers.Event{Output: &managers.OutputSize{Bytes: 200}})
		}},
		{
			Name: "reduce", Tasks: managers.UnknownCount, RootInputs: splits(5), Inputs: from("map"),
			Manager: managers.FactoryOf(shuffle.New), Payload: "autoParallelism=true;desiredTaskInput=100",
			Run: func(_ context.Context, attempt *host.Attempt) error {
				ranges = append(ranges, fmt.Sprint(attempt.FirstPartition, "-", attempt.EndPartition))
				return nil
			},
		},
	}
	err := host.Run(t.Context(), dag, host.Options{Parallelism: 1})
	if got := fmt.Sprint(ranges); err != nil || got != "[0-2 2-4 4-5]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestOneToOneCountsThatAreKnownLate(t *testing.T) {
	late := func(count int) host.Vertex {
		return host.Vertex{Tasks: managers.UnknownCount, RootInputs: splits(count)}
	}
	for _, test := range []struct {
		source, reader host.Vertex
		want           string
	}{
		{late(3), host.Vertex{Tasks: 2}, `vertex "b": it has 2 tasks, but its one-to-one source "a" has 3`},
		{host.Vertex{Tasks: 2}, late(3), `vertex "b": it has 3 tasks, but its one-to-one source "a" has 2`},
		{late(3), late(3), "<nil>"},
	} {
		a, b := test.source, test.reader
		a.Name, a.Run = "a", nothing
		b.Name, b.Run, b.Inputs = "b", await, []managers.Edge{{Source: "a", Movement: managers.OneToOne}}
		if got := fmt.Sprint(host.Run(t.Context(), []host.Vertex{a, b}, host.Options{})); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
