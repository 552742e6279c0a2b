package host_test

import (
	"context"
	"fmt"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/host"
	"github.com/fsmaudit/fsmaudit/managers/waving"
)

func Example() {
	squares := make([]int, 6)
	dag := []host.Vertex{
		{
			Name: "square", Tasks: len(squares),
			Manager: managers.FactoryOf(waving.New), Payload: "waveSize=2",
			Run: func(_ context.Context, attempt *host.Attempt) error {
				squares[attempt.Task.Index] = attempt.Task.Index * attempt.Task.Index
				return nil
			},
		},
		{
			Name: "print", Tasks: 1, Inputs: []managers.Edge{{Source: "square"}},
			Run: func(_ context.Context, attempt *host.Attempt) error {
				if err := attempt.WaitForInputs(); err != nil {
					return err
				}
				fmt.Println(squares)
				return nil
			},
		},
	}
	fmt.Println(host.Run(context.Background(), dag, host.Options{Parallelism: 4}))
	// Output:
	// [0 1 4 9 16 25]
	// <nil>
}
