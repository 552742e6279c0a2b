package inband

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/fsmaudit/fsmaudit/managers/inband/internal/store"
	"github.com/fsmaudit/fsmaudit/managers/internal/guard"
)

// A Setting gives a property a value, in every partition of the node called Operator.
type Setting struct{ Operator, Property, Value string }

// A Receipt acknowledges a change.
type Receipt struct {
	ID     int64 // counts from 1; changes to one window apply in this order
	Window int64 // the first window that sees the change
}

// A Stream is a DAG of operators with its change log.
// Its methods may be called from any goroutine.
type Stream struct {
	config     Config
	store      *store.Store
	partitions []*partition
	resumed    int64 // the window of the checkpoint that the partitions start from
	ran        atomic.Bool
}

// Open makes a stream, and restores it from the checkpoint in its folder, if there is one.
// It drops a torn last record of the change log, which was never acknowledged,
// and refuses any other damage with the file and the line.
func Open(config Config) (*Stream, error) {
	if err := config.validate(); err != nil {
		return nil, fmt.Errorf("inband: %w", err)
	}
	config.CheckpointEvery = cmp.Or(config.CheckpointEvery, defaultCheckpointEvery)
	config.Inputs, config.Nodes = slices.Clone(config.Inputs), slices.Clone(config.Nodes)
	files, checkpoint, err := store.Open(config.Dir)
	if err != nil {
		return nil, fmt.Errorf("inband: %w", err)
	}
	s := &Stream{config: config, store: files, resumed: checkpoint.Window}
	if err := guard.Call(func() error { return s.load(checkpoint) }); err != nil {
		return nil, fmt.Errorf("inband: %w", errors.Join(err, files.Close()))
	}
	return s, nil
}

func (s *Stream) load(checkpoint store.Checkpoint) error {
	for _, node := range s.config.Nodes {
		for index := range max(node.Partitions, 1) {
			operator, err := node.newOperator()
			if err != nil {
				return err
			}
			s.partitions = append(s.partitions, &partition{node: node, id: partitionID{node.Name, index}, operator: operator})
		}
	}
	for _, change := range s.store.Pending() {
		if err := s.validate(change.Settings); err != nil {
			return fmt.Errorf("change %d of the log in %s: %w", change.ID, s.config.Dir, err)
		}
	}
	if checkpoint.Window == 0 {
		return nil
	}
	snapshots := map[partitionID]store.Snapshot{}
	for _, snapshot := range checkpoint.Snapshots {
		snapshots[partitionID{snapshot.Operator, snapshot.Partition}] = snapshot
	}
	if len(snapshots) != len(s.partitions) {
		return fmt.Errorf("the checkpoint in %s has %d partitions, but the stream has %d", s.config.Dir, len(snapshots), len(s.partitions))
	}
	for _, p := range s.partitions {
		snapshot, found := snapshots[p.id]
		if !found {
			return fmt.Errorf("the checkpoint in %s lacks %s", s.config.Dir, p.id)
		}
		if err := p.restore(snapshot); err != nil {
			return fmt.Errorf("restoring %s: %w", p.id, err)
		}
	}
	return nil
}

// Change makes all of the settings take effect at the first window that has not
// begun, or none of them. It returns when the change is synced to disk.
// If the disk fails, the stream stops, and the change may yet apply after a restart.
func (s *Stream) Change(settings ...Setting) (Receipt, error) {
	var logged []store.Setting
	for _, setting := range settings {
		logged = append(logged, store.Setting(setting))
	}
	if err := guard.Call(func() error { return s.validate(logged) }); err != nil {
		return Receipt{}, fmt.Errorf("inband: %w", err)
	}
	change, err := s.store.Add(logged)
	if err != nil {
		return Receipt{}, fmt.Errorf("inband: %w", err)
	}
	return Receipt{ID: change.ID, Window: change.Window}, nil
}

func (s *Stream) validate(settings []store.Setting) error {
	if len(settings) == 0 {
		return errors.New("the change has no settings")
	}
	for _, setting := range settings {
		position := slices.IndexFunc(s.config.Nodes, func(node Node) bool { return node.Name == setting.Operator })
		if position < 0 {
			return fmt.Errorf("there is no operator %q", setting.Operator)
		}
		if !utf8.ValidString(setting.Property) || !utf8.ValidString(setting.Value) {
			return fmt.Errorf("operator %q: property %q or its value is not UTF-8", setting.Operator, setting.Property)
		}
		spare, err := s.config.Nodes[position].newOperator()
		if err != nil {
			return err
		}
		if err := spare.SetProperty(setting.Property, setting.Value); err != nil {
			return fmt.Errorf("operator %q: %w", setting.Operator, err)
		}
	}
	return nil
}

// Close gives up the stream's folder. A run that is under way fails at its next window.
func (s *Stream) Close() error { return s.store.Close() }
