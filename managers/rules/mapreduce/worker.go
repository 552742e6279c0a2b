package mapreduce

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"sync"
)

// A server runs attempts and stores map output.
type server struct {
	id   int
	ctx  context.Context // done once the server has died
	kill context.CancelFunc

	// What the scheduler knows.
	dead    bool
	running []*attempt

	mu      sync.Mutex
	outputs map[int][][]pair // by map task, then by reduce task
}

type pair struct{ key, value string }

// A location says where the output of a map task lies.
type location struct {
	mapTask int
	server  *server
}

func newServer(ctx context.Context, id int) *server {
	s := &server{id: id, outputs: map[int][][]pair{}}
	s.ctx, s.kill = context.WithCancel(ctx)
	return s
}

func (s *server) runMap(job Job, task int) error {
	shares := make([][]pair, job.Reducers)
	err := job.Map(job.Splits[task], func(key, value string) {
		reducer := crc32.ChecksumIEEE([]byte(key)) % uint32(job.Reducers)
		shares[reducer] = append(shares[reducer], pair{key, value})
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outputs[task] = shares
	return nil
}

func (s *server) fetch(mapTask, reduceTask int) (pairs []pair, alive bool) {
	if s.ctx.Err() != nil {
		return nil, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.outputs[mapTask][reduceTask], true
}

func runReduce(ctx context.Context, job Job, task int, locations *inbox) (map[string]string, error) {
	fetched := map[int][]pair{}
	for len(fetched) < len(job.Splits) {
		news, err := locations.await(ctx)
		if err != nil {
			return nil, err
		}
		// Output that is lost will be made again, and its new location sent.
		for _, at := range news {
			if pairs, alive := at.server.fetch(at.mapTask, task); alive {
				fetched[at.mapTask] = pairs
			}
		}
	}
	values := map[string][]string{}
	for mapTask := range job.Splits {
		for _, p := range fetched[mapTask] {
			values[p.key] = append(values[p.key], p.value)
		}
	}
	reduced := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		err := ctx.Err()
		if err == nil {
			reduced[key], err = job.Reduce(key, values[key])
		}
		if err != nil {
			return nil, err
		}
	}
	return reduced, nil
}

// An inbox carries locations to a reduce attempt, and never blocks the sender.
type inbox struct {
	mu      sync.Mutex
	unread  []location
	arrived chan struct{}
}

func newInbox() *inbox { return &inbox{arrived: make(chan struct{}, 1)} }

func (b *inbox) deliver(locations []location) {
	b.mu.Lock()
	b.unread = append(b.unread, locations...)
	b.mu.Unlock()
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

func (b *inbox) await(ctx context.Context) ([]location, error) {
	select {
	case <-b.arrived:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	news := b.unread
	b.unread = nil
	return news, nil
}
