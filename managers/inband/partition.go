package inband

import (
	"context"
	"fmt"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers/inband/internal/store"
)

type partitionID struct {
	node  string
	index int
}

func (id partitionID) String() string { return fmt.Sprintf("partition %d of %q", id.index, id.node) }

// A partition drives one operator.
type partition struct {
	node     Node
	id       partitionID
	operator Operator
	ports    []chan batch
	outlet   outlet
	applied  int64 // the id of the last change seen; ids rise with windows
}

func (p *partition) run(ctx context.Context, resumed int64, checkpoints *collector) error {
	for closed := resumed; ; {
		batches, err := p.receive(ctx)
		if err != nil {
			return err
		}
		if len(batches) == 0 {
			p.outlet.close()
			if closed == resumed || checkpoints.due(closed) {
				return nil
			}
			return p.checkpoint(closed, checkpoints)
		}
		if err := p.runWindow(ctx, closed+1, batches); err != nil {
			return fmt.Errorf("window %d: %w", closed+1, err)
		}
		if closed++; checkpoints.due(closed) {
			if err := p.checkpoint(closed, checkpoints); err != nil {
				return err
			}
		}
	}
}

// receive returns the next window of every port, or none at the stream's end.
func (p *partition) receive(ctx context.Context) ([]batch, error) {
	var batches []batch
	for _, port := range p.ports {
		select {
		case next, open := <-port:
			if open {
				batches = append(batches, next)
			}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return batches, nil
}

func (p *partition) runWindow(ctx context.Context, window int64, batches []batch) error {
	changes, err := p.applyChanges(batches)
	if err != nil {
		return err
	}
	var emitted []Tuple
	emit := func(tuple Tuple) { emitted = append(emitted, tuple) }
	p.operator.BeginWindow(window)
	for _, b := range batches {
		for _, tuple := range b.tuples {
			if err := p.operator.Process(tuple, emit); err != nil {
				return err
			}
		}
	}
	if err := p.operator.EndWindow(emit); err != nil {
		return err
	}
	if err := p.outlet.send(ctx, batch{changes: changes, tuples: emitted}); err != nil || p.node.Output == nil {
		return err
	}
	return p.node.Output(p.id.index, window, emitted)
}

// applyChanges applies each change once, though every port brings it, and
// returns them for the operators below.
func (p *partition) applyChanges(batches []batch) ([]store.Change, error) {
	var fresh []store.Change
	for _, b := range batches {
		for _, change := range b.changes {
			if change.ID <= p.applied {
				continue
			}
			p.applied = change.ID
			fresh = append(fresh, change)
			for _, setting := range change.Settings {
				if setting.Operator != p.id.node {
					continue
				}
				if err := p.operator.SetProperty(setting.Property, setting.Value); err != nil {
					return nil, fmt.Errorf("change %d: %w", change.ID, err)
				}
			}
		}
	}
	return fresh, nil
}

func (p *partition) checkpoint(window int64, checkpoints *collector) error {
	state, err := p.operator.Snapshot()
	if err != nil {
		return fmt.Errorf("snapshot after window %d: %w", window, err)
	}
	return checkpoints.add(window, store.Snapshot{Operator: p.id.node, Partition: p.id.index, Applied: p.applied, State: slices.Clone(state)})
}

func (p *partition) restore(snapshot store.Snapshot) error {
	p.applied = snapshot.Applied
	return p.operator.Restore(snapshot.State)
}
