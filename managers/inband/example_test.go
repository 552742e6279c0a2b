package inband_test

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/fsmaudit/fsmaudit/managers/inband"
)

func Example() {
	dir, err := os.MkdirTemp("", "stream")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	var stream *inband.Stream
	read := func(_ context.Context, window int64) ([]inband.Tuple, error) {
		switch window {
		case 2: // A request handler would do this, at any time.
			if _, err := stream.Change(inband.Setting{Operator: "filter", Property: "prefix", Value: "eu"}); err != nil {
				return nil, err
			}
		case 3:
			return nil, io.EOF
		}
		return []inband.Tuple{{Key: "eu", Value: "1"}, {Key: "us", Value: "2"}}, nil
	}
	stream, err = inband.Open(inband.Config{
		Dir:    dir,
		Inputs: []inband.Input{{Name: "orders", Read: read}},
		Nodes: []inband.Node{{
			Name: "filter", From: []string{"orders"},
			New: func() inband.Operator { return &inband.Filter{} },
			Output: func(_ int, window int64, tuples []inband.Tuple) error {
				fmt.Println("window", window, tuples)
				return nil
			},
		}},
	})
	if err != nil {
		panic(err)
	}
	defer stream.Close()
	fmt.Println(stream.Run(context.Background()))
	// Output:
	// window 1 [{eu 1} {us 2}]
	// window 2 [{eu 1}]
	// <nil>
}
