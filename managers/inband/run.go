package inband

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers/inband/internal/store"
	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

// Run processes windows until all inputs have ended, ctx is done or something
// fails or panics. It returns after its goroutines, one for each partition, have
// ended. It may be called once; to go on after it, close the stream and open it again.
func (s *Stream) Run(ctx context.Context) error {
	if s.ran.Swap(true) {
		return errors.New("inband: the stream has already run")
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var workers sync.WaitGroup
	work := func(name string, f func() error) {
		workers.Go(func() {
			err := errors.New("its goroutine exited without returning")
			defer func() {
				if err != nil {
					stop(fmt.Errorf("inband: %s: %w", name, err))
				}
			}()
			err = guard.Call(f)
		})
	}
	inputs := s.connect()
	checkpoints := &collector{stream: s, snapshots: map[int64][]store.Snapshot{}}
	work("the inputs", func() error { return s.feed(ctx, inputs) })
	for _, p := range s.partitions {
		work(p.id.String(), func() error { return p.run(ctx, s.resumed, checkpoints) })
	}
	workers.Wait()
	return context.Cause(ctx)
}

// connect gives each partition a port for each sender, and returns the outlets of the inputs.
func (s *Stream) connect() []*outlet {
	senders := map[string][]*outlet{}
	var inputs []*outlet
	for _, input := range s.config.Inputs {
		from := &outlet{}
		inputs, senders[input.Name] = append(inputs, from), []*outlet{from}
	}
	members := map[string][]*partition{}
	for _, p := range s.partitions {
		senders[p.id.node] = append(senders[p.id.node], &p.outlet)
		members[p.id.node] = append(members[p.id.node], p)
	}
	for _, node := range s.config.Nodes {
		for _, name := range node.From {
			for _, from := range senders[name] {
				from.connect(members[node.Name])
			}
		}
	}
	return inputs
}

// feed starts every window at every input. One that has ended sends empty
// windows, so that changes still reach the operators below it.
func (s *Stream) feed(ctx context.Context, outlets []*outlet) error {
	ended := map[string]bool{}
	for window := s.resumed + 1; ctx.Err() == nil; window++ {
		tuples := make([][]Tuple, len(outlets))
		for i, input := range s.config.Inputs {
			if ended[input.Name] {
				continue
			}
			var err error
			if tuples[i], err = input.Read(ctx, window); errors.Is(err, io.EOF) {
				if len(tuples[i]) > 0 {
					return fmt.Errorf("%q, window %d: Read returned both tuples and io.EOF", input.Name, window)
				}
				ended[input.Name] = true
			} else if err != nil {
				return fmt.Errorf("%q, window %d: %w", input.Name, window, err)
			}
		}
		if len(ended) == len(outlets) {
			for _, from := range outlets {
				from.close()
			}
			return nil
		}
		changes, err := s.store.Begin(window)
		if err != nil {
			return err
		}
		for i, from := range outlets {
			if err := from.send(ctx, batch{changes: changes, tuples: tuples[i]}); err != nil {
				return err
			}
		}
	}
	return nil
}

// A collector commits a checkpoint when every partition has given its part.
type collector struct {
	stream    *Stream
	mu        sync.Mutex
	snapshots map[int64][]store.Snapshot
}

func (c *collector) due(window int64) bool { return window%c.stream.config.CheckpointEvery == 0 }

func (c *collector) add(window int64, snapshot store.Snapshot) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.snapshots[window] = append(c.snapshots[window], snapshot)
	all := c.snapshots[window]
	if len(all) < len(c.stream.partitions) {
		return nil
	}
	delete(c.snapshots, window)
	slices.SortFunc(all, func(a, b store.Snapshot) int {
		return cmp.Or(cmp.Compare(a.Operator, b.Operator), cmp.Compare(a.Partition, b.Partition))
	})
	return c.stream.store.Commit(store.Checkpoint{Window: window, Snapshots: all})
}
