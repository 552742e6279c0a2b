package elastic

import (
	"context"
	"fmt"
	"strconv"
)

// A router is one run of a loop.
type router struct {
	Loop
	routes      []*route
	byPartition map[Partition]*route
	live        int // partitions that have not ended
	uncommitted int
}

// A route holds the local readers of one partition.
type route struct {
	partition Partition
	broadcast bool
	readers   []*reader
	byBucket  map[int]*reader
	position  int64 // the last offset that every reader is past
	ended     bool
}

type reader struct {
	task Task
	// checkpoint holds the offset that the task resumed after, or last committed.
	checkpoint Checkpoint
	// committed is false at first, so that an offset inherited from another
	// factor is stored under this one even if it never moves.
	committed bool
}

func newRouter(l Loop) (*router, error) {
	past, err := newHistory(l.Checkpoints)
	if err != nil {
		return nil, err
	}
	r := &router{Loop: l, byPartition: map[Partition]*route{}}
	for _, task := range l.Tasks {
		if err := checkBucket(task.Bucket, task.Factor); err != nil {
			return nil, fmt.Errorf("%w, in task %q", err, task.Name)
		}
		if first := l.Tasks[0]; task.Factor != first.Factor {
			return nil, fmt.Errorf("elastic: task %q has factor %d, but %q has %d", task.Name, task.Factor, first.Name, first.Factor)
		}
		for _, partition := range task.Partitions {
			if err := r.addReader(task, lineage{partition: partition}, false, past); err != nil {
				return nil, err
			}
		}
		for _, partition := range task.Broadcast {
			if err := r.addReader(task, lineage{partition, task.Group}, true, past); err != nil {
				return nil, err
			}
		}
	}
	r.live = len(r.routes)
	return r, nil
}

func (r *router) addReader(task Task, key lineage, broadcast bool, past history) error {
	processed := past.processed(key, task.Bucket, task.Factor)
	to := r.byPartition[key.partition]
	if to == nil {
		to = &route{partition: key.partition, broadcast: broadcast, byBucket: map[int]*reader{}, position: processed}
		r.byPartition[key.partition] = to
		r.routes = append(r.routes, to)
	}
	if to.broadcast != broadcast {
		return fmt.Errorf("elastic: %s is both broadcast and split into buckets", key.partition)
	}
	if owner := to.byBucket[task.Bucket]; owner != nil {
		return fmt.Errorf("elastic: tasks %q and %q both own bucket %d of %s", owner.task.Name, task.Name, task.Bucket, key.partition)
	}
	added := &reader{task: task}
	added.checkpoint = Checkpoint{Partition: key.partition, Group: key.group, Bucket: task.Bucket, Factor: task.Factor, Offset: processed}
	to.readers = append(to.readers, added)
	if !broadcast {
		to.byBucket[task.Bucket] = added
	}
	to.position = min(to.position, processed)
	return nil
}

func (r *router) route(ctx context.Context, message Message) error {
	to := r.byPartition[message.Partition]
	switch {
	case to == nil || to.ended:
		return fmt.Errorf("elastic: the consumer read %s, which is not open", message.Partition)
	case message.Kind == Data:
		return r.routeData(ctx, to, message)
	case message.Kind < Data || message.Kind > Drain:
		return fmt.Errorf("elastic: a message of %s is of unknown kind %d", message.Partition, message.Kind)
	}
	return r.routeControl(ctx, to, message)
}

func (r *router) routeData(ctx context.Context, to *route, message Message) error {
	if message.Offset <= to.position {
		return fmt.Errorf("elastic: the consumer read offset %d of %s, want one after %d", message.Offset, to.partition, to.position)
	}
	recipients, err := to.recipients(message)
	if err != nil {
		return err
	}
	for _, recipient := range recipients {
		if message.Offset > recipient.checkpoint.Offset {
			if err := r.Process(ctx, recipient.task, message); err != nil {
				return fmt.Errorf("elastic: task %q, offset %d of %s: %w", recipient.task.Name, message.Offset, to.partition, err)
			}
		}
	}
	to.position = message.Offset
	r.uncommitted++
	return nil
}

// recipients returns nobody for a message whose bucket another loop owns.
func (to *route) recipients(message Message) ([]*reader, error) {
	if to.broadcast {
		return to.readers, nil
	}
	var offset string
	if message.Key == nil {
		offset = strconv.FormatInt(message.Offset, 10)
	}
	bucket, err := Bucket(message.Key, offset, to.readers[0].task.Factor)
	if owner := to.byBucket[bucket]; owner != nil {
		return []*reader{owner}, err
	}
	return nil, err
}

func (r *router) routeControl(ctx context.Context, to *route, message Message) error {
	for _, recipient := range to.readers {
		if err := r.Process(ctx, recipient.task, message); err != nil {
			return fmt.Errorf("elastic: task %q, control message of %s: %w", recipient.task.Name, to.partition, err)
		}
	}
	holdsFirstBucket := to.byBucket[0] != nil || to.byBucket[NoBucket] != nil
	if r.Relay != nil && holdsFirstBucket && message.Kind != Drain {
		if err := r.Relay(ctx, message); err != nil {
			return fmt.Errorf("elastic: relaying for %s: %w", to.partition, err)
		}
	}
	if message.Kind != Watermark {
		to.ended = true
		r.live--
	}
	return nil
}

// commit moves every reader's checkpoint up, past other buckets' messages too.
func (r *router) commit() error {
	r.uncommitted = 0
	var moved []Checkpoint
	for _, route := range r.routes {
		for _, reader := range route.readers {
			offset := max(reader.checkpoint.Offset, route.position)
			if offset > reader.checkpoint.Offset || offset != noOffset && !reader.committed {
				reader.checkpoint.Offset, reader.committed = offset, true
				moved = append(moved, reader.checkpoint)
			}
		}
	}
	if r.Commit == nil || len(moved) == 0 {
		return nil
	}
	if err := r.Commit(moved); err != nil {
		return fmt.Errorf("elastic: committing: %w", err)
	}
	return nil
}
