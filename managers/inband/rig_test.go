package inband_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers/inband"
)

var errCrash = errors.New("an injected crash")

// A stamp passes tuples on, and ends each window with its property x, the number
// of times that x was set, and the number of tuples so far.
type stamp struct{ X, Sets, Tuples int }

func newStamp() inband.Operator { return &stamp{X: 1} }

func (s *stamp) SetProperty(name, value string) (err error) {
	if name != "x" {
		return fmt.Errorf("no property %q", name)
	}
	s.Sets++
	s.X, err = strconv.Atoi(value)
	return err
}

func (s *stamp) BeginWindow(int64) {}

func (s *stamp) Process(tuple inband.Tuple, emit func(inband.Tuple)) error {
	s.Tuples++
	emit(tuple)
	return nil
}

func (s *stamp) EndWindow(emit func(inband.Tuple)) error {
	emit(inband.Tuple{Key: "stamp", Value: fmt.Sprintf("x=%d sets=%d tuples=%d", s.X, s.Sets, s.Tuples)})
	return nil
}

func (s *stamp) Snapshot() ([]byte, error)     { return json.Marshal(s) }
func (s *stamp) Restore(snapshot []byte) error { return json.Unmarshal(snapshot, s) }

// A cell is one window of one partition.
type cell struct {
	Node      string
	Partition int
	Window    int64
}

// A rig is a stream of two inputs, one of which ends early, with a fan-in:
//
//	long  -> filter -> merge -> last
//	short -> side   ---^
type rig struct {
	windows    int64
	partitions [4]int
	every      int64

	// onRead runs before a window is read, and onOutput before an output is recorded.
	onRead   func(stream *inband.Stream, window int64) error
	onOutput func(at cell, tuples []inband.Tuple) error

	mu      sync.Mutex
	outputs map[cell][]inband.Tuple
}

func newRig(windows, every int64) *rig {
	return &rig{windows: windows, every: every, partitions: [4]int{2, 1, 3, 2}, outputs: map[cell][]inband.Tuple{}}
}

func tuplesOf(window int64, stream uint64) (tuples []inband.Tuple) {
	random := rand.New(rand.NewPCG(uint64(window), stream))
	for range 4 + random.IntN(6) {
		tuples = append(tuples, inband.Tuple{Key: fmt.Sprint(random.IntN(3), random.IntN(9)), Value: fmt.Sprint(window)})
	}
	return tuples
}

// record fails if a replayed window differs from the first time.
func (r *rig) record(at cell, tuples []inband.Tuple) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onOutput != nil {
		if err := r.onOutput(at, tuples); err != nil {
			return err
		}
	}
	if before, replayed := r.outputs[at]; replayed && fmt.Sprint(before) != fmt.Sprint(tuples) {
		return fmt.Errorf("%v was %v, and is replayed as %v", at, before, tuples)
	}
	r.outputs[at] = tuples
	return nil
}

func (r *rig) open(dir string) (stream *inband.Stream, err error) {
	config := inband.Config{Dir: dir, CheckpointEvery: r.every, Inputs: []inband.Input{
		{Name: "long", Read: func(_ context.Context, window int64) ([]inband.Tuple, error) {
			if window > r.windows {
				return nil, io.EOF
			}
			if r.onRead != nil {
				return tuplesOf(window, 0), r.onRead(stream, window)
			}
			return tuplesOf(window, 0), nil
		}},
		{Name: "short", Read: func(_ context.Context, window int64) ([]inband.Tuple, error) {
			if window > min(2, r.windows) {
				return nil, io.EOF
			}
			return tuplesOf(window, 1), nil
		}},
	}, Nodes: []inband.Node{
		{Name: "filter", From: []string{"long"}, New: func() inband.Operator { return &inband.Filter{} }},
		{Name: "side", From: []string{"short"}, New: newStamp},
		{Name: "merge", From: []string{"filter", "side"}, New: newStamp},
		{Name: "last", From: []string{"merge"}, New: newStamp},
	}}
	for i, node := range config.Nodes {
		config.Nodes[i].Partitions = r.partitions[i]
		config.Nodes[i].Output = func(partition int, window int64, tuples []inband.Tuple) error {
			return r.record(cell{node.Name, partition, window}, tuples)
		}
	}
	return inband.Open(config)
}

func (r *rig) run(dir string) error {
	stream, err := r.open(dir)
	if err != nil {
		return err
	}
	return errors.Join(stream.Run(context.Background()), stream.Close())
}

// everywhere is one change to all four operators.
func everywhere(x int) []inband.Setting {
	settings := []inband.Setting{
		{Operator: "filter", Property: "limit", Value: fmt.Sprint(x % 4)},
		{Operator: "filter", Property: "prefix", Value: []string{"", "1", ""}[x%3]},
	}
	for _, operator := range []string{"side", "merge", "last"} {
		settings = append(settings, inband.Setting{Operator: operator, Property: "x", Value: fmt.Sprint(x)})
	}
	return settings
}

// A plan holds the values of x that are set at each window.
type plan map[int64][]int

func (p plan) submit(stream *inband.Stream, window int64) error {
	for _, x := range p[window] {
		if receipt, err := stream.Change(everywhere(x)...); err != nil || receipt.Window != window {
			return fmt.Errorf("a change before window %d gives %v, %v", window, receipt, err)
		}
	}
	return nil
}

// verify compares a rig's outputs with the plan, and with a run that had no crash.
func (r *rig) verify(p plan, freshDir string) error {
	calm := newRig(r.windows, r.windows+1)
	calm.partitions, calm.onRead = r.partitions, p.submit
	if err := calm.run(freshDir); err != nil {
		return err
	}
	if want := r.windows * int64(r.partitions[0]+r.partitions[1]+r.partitions[2]+r.partitions[3]); int64(len(calm.outputs)) != want {
		return fmt.Errorf("a calm run has %d outputs, want %d", len(calm.outputs), want)
	}
	for at, want := range calm.outputs {
		got, found := r.outputs[at]
		if !found || fmt.Sprint(got) != fmt.Sprint(want) {
			return fmt.Errorf("%v is %v, and %v without a crash", at, got, want)
		}
		if at.Node == "filter" {
			continue
		}
		var stamped, planned stamp
		_, err := fmt.Sscanf(got[len(got)-1].Value, "x=%d sets=%d", &stamped.X, &stamped.Sets)
		planned.X = 1
		for window := range at.Window + 1 {
			for _, planned.X = range p[window] {
				planned.Sets++
			}
		}
		if err != nil || stamped != planned {
			return fmt.Errorf("%v has %+v, want %+v: %v", at, stamped, planned, err)
		}
	}
	return nil
}
