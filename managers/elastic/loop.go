package elastic

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

const defaultCommitEvery = 1000

// A Kind tells data from control messages.
type Kind int

const (
	// Data goes to the one task that owns its bucket, or to all if it is broadcast.
	Data Kind = iota
	// Watermark goes to every task that reads its partition.
	Watermark
	// EndOfStream goes to every task that reads its partition, and ends the partition.
	EndOfStream
	// Drain is like EndOfStream, for a partition that will go on in a later run.
	Drain
)

// A Message is what a [Consumer] reads.
type Message struct {
	Kind      Kind
	Partition Partition
	// Offset rises from one data message of a partition to the next, from 0 up.
	// That of a control message is ignored.
	Offset int64
	Key    Key // may be nil
	Value  []byte
}

// A Consumer reads partitions. It never learns of buckets.
type Consumer interface {
	// Open adds a partition, to be read from the first offset at or after start.
	Open(partition Partition, start int64) error
	// Next returns the next message of any open partition, and waits for one if it must.
	Next(ctx context.Context) (Message, error)
}

// A Loop runs tasks of one job on the calling goroutine. Loops with different
// tasks, each with its own consumer, may run side by side.
type Loop struct {
	Tasks    []Task
	Consumer Consumer
	// Process hands a message to a task. An error or a panic ends the run.
	Process func(ctx context.Context, task Task, message Message) error
	// Relay, if not nil, passes a watermark or an end of stream on to other
	// partitions. Only the loop that holds a partition's bucket 0 calls it.
	Relay func(ctx context.Context, message Message) error

	// Checkpoints are those of earlier runs, at any factors, in any order.
	Checkpoints []Checkpoint
	// Commit, if not nil, stores the checkpoints that have moved. It is called
	// after every CommitEvery data messages (by default 1000), and when the run
	// ends for whatever reason.
	Commit      func([]Checkpoint) error
	CommitEvery int
}

// Run routes messages until every partition has ended, ctx is done or
// something fails. Each data message is processed at least once over all runs.
func (l Loop) Run(ctx context.Context) error {
	if l.Consumer == nil || l.Process == nil {
		return errors.New("elastic: a loop needs a Consumer and a Process function")
	}
	if l.CommitEvery < 0 {
		return fmt.Errorf("elastic: CommitEvery is %d, want 0 or more", l.CommitEvery)
	}
	r, err := newRouter(l)
	if err != nil {
		return err
	}
	err = guard.Call(func() error { return r.consume(ctx) })
	return errors.Join(err, guard.Call(r.commit))
}

func (r *router) consume(ctx context.Context) error {
	for _, route := range r.routes {
		if err := r.Consumer.Open(route.partition, route.position+1); err != nil {
			return fmt.Errorf("elastic: opening %s: %w", route.partition, err)
		}
	}
	for r.live > 0 {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		message, err := r.Consumer.Next(ctx)
		if err != nil {
			return fmt.Errorf("elastic: reading: %w", err)
		}
		if err := r.route(ctx, message); err != nil {
			return err
		}
		if r.uncommitted >= cmp.Or(r.CommitEvery, defaultCommitEvery) {
			if err := r.commit(); err != nil {
				return err
			}
		}
	}
	return nil
}
