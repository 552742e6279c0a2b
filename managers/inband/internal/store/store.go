// Package store keeps the change log and the checkpoint of a stream in one folder.
package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

const (
	logName, logFormat               = "changes.log", "inband-changes"
	checkpointName, checkpointFormat = "checkpoint", "inband-checkpoint"
)

// The kinds of record.
const (
	baseRecord       = "base"   // first in the log: the last id, and the windows begun and committed
	beginRecord      = "begin"  // a window is about to enter the stream
	changeRecord     = "change" // settings take effect at a window
	checkpointRecord = "checkpoint"
)

var errClosed = errors.New("the stream is closed")

// A Setting gives one property of one operator a value.
type Setting struct {
	Operator string `json:"operator"`
	Property string `json:"property"`
	Value    string `json:"value"`
}

// A Change is settings that take effect at one window.
type Change struct {
	ID, Window int64
	Settings   []Setting
}

// A Snapshot is the state of one partition between two windows.
type Snapshot struct {
	Operator  string `json:"operator"`
	Partition int    `json:"partition"`
	Applied   int64  `json:"applied"` // the id of the last change seen
	State     []byte `json:"state"`
}

// A Checkpoint is the state of all partitions after one window.
// Window 0 stands for none.
type Checkpoint struct {
	Window    int64
	Snapshots []Snapshot
}

// A Store is safe for concurrent use. After a write has failed, it refuses all others.
type Store struct {
	logPath, checkpointPath string
	lock                    io.Closer

	mu        sync.Mutex
	err       error
	lastID    int64
	begun     int64
	committed int64
	changes   []Change // those after the committed window
}

// Open reads a folder, which it makes if it must, and holds it until Close.
func Open(dir string) (*Store, Checkpoint, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, Checkpoint{}, err
	}
	// A folder that was just made must outlast a power cut too. Its parent may
	// be closed to us, but then we did not make it.
	if err := syncDirectory(filepath.Join(dir, "..")); err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, Checkpoint{}, err
	}
	lock, err := lockFile(filepath.Join(dir, "lock"))
	if err != nil {
		return nil, Checkpoint{}, fmt.Errorf("cannot lock %s, which another stream may be using: %w", dir, err)
	}
	s := &Store{logPath: filepath.Join(dir, logName), checkpointPath: filepath.Join(dir, checkpointName), lock: lock}
	checkpoint, err := s.readCheckpoint()
	if err == nil {
		err = s.readLog(checkpoint.Window)
	}
	if err == nil {
		err = s.trim(checkpoint.Window)
	}
	if err != nil {
		return nil, Checkpoint{}, errors.Join(err, lock.Close())
	}
	return s, checkpoint, nil
}

func (s *Store) readCheckpoint() (Checkpoint, error) {
	records, torn, err := readRecords(s.checkpointPath, checkpointFormat)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Checkpoint{}, nil
	case err != nil:
		return Checkpoint{}, err
	case torn || len(records) != 1 || records[0].Kind != checkpointRecord:
		return Checkpoint{}, damaged(s.checkpointPath, 0, "it is not one whole checkpoint")
	}
	return Checkpoint{records[0].Window, records[0].Snapshots}, nil
}

func (s *Store) readLog(checkpointed int64) error {
	records, _, err := readRecords(s.logPath, logFormat)
	switch {
	case errors.Is(err, fs.ErrNotExist) && checkpointed == 0:
		return nil
	case err != nil:
		return err
	case len(records) == 0 || records[0].Kind != baseRecord:
		return damaged(s.logPath, 0, "the log has no base record")
	}
	s.lastID, s.begun, s.committed = records[0].ID, records[0].Window, records[0].Committed
	var previous record
	for i, r := range records[1:] {
		switch {
		case r.Kind == beginRecord && r.Window == s.begun+1:
			s.begun++
		case r.Kind == changeRecord && r.ID == s.lastID+1 && r.Window >= previous.Window && r.Window <= s.begun+1:
			s.changes = append(s.changes, Change{r.ID, r.Window, r.Settings})
			s.lastID, previous = r.ID, r
		default:
			return damaged(s.logPath, i+1, "it does not follow from the records before it")
		}
	}
	if checkpointed < s.committed || checkpointed > s.begun {
		return fmt.Errorf("%s is at window %d, but %s covers windows %d to %d", s.checkpointPath, checkpointed, s.logPath, s.committed, s.begun)
	}
	return nil
}

// trim rewrites the log without what a checkpoint has made needless.
func (s *Store) trim(committed int64) error {
	s.committed = committed
	s.changes = slices.DeleteFunc(s.changes, func(c Change) bool { return c.Window <= committed })
	records := []record{{Kind: baseRecord, ID: s.lastID - int64(len(s.changes)), Window: s.begun, Committed: committed}}
	for _, c := range s.changes {
		records = append(records, c.record())
	}
	return replaceFile(s.logPath, logFormat, records)
}

func (c Change) record() record {
	return record{Kind: changeRecord, ID: c.ID, Window: c.Window, Settings: c.Settings}
}

func (s *Store) append(r record) error {
	var line []byte
	if line, s.err = r.line(); s.err == nil {
		s.err = writeSynced(s.logPath, os.O_APPEND, line)
	}
	return s.err
}

// Add logs a change for the first window that has never begun, in this process or an earlier one.
func (s *Store) Add(settings []Setting) (Change, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return Change{}, s.err
	}
	change := Change{ID: s.lastID + 1, Window: s.begun + 1, Settings: settings}
	if err := s.append(change.record()); err != nil {
		return Change{}, err
	}
	s.lastID = change.ID
	s.changes = append(s.changes, change)
	return change, nil
}

// Begin closes a window to new changes, and returns those that it has.
func (s *Store) Begin(window int64) ([]Change, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return nil, s.err
	}
	if window > s.begun {
		if err := s.append(record{Kind: beginRecord, Window: window}); err != nil {
			return nil, err
		}
		s.begun = window
	}
	return slices.DeleteFunc(slices.Clone(s.changes), func(c Change) bool { return c.Window != window }), nil
}

// Pending returns the changes that the checkpoint does not hold.
func (s *Store) Pending() []Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.changes)
}

// Commit writes a checkpoint, and only then drops the changes that it holds.
func (s *Store) Commit(checkpoint Checkpoint) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil || checkpoint.Window <= s.committed {
		return s.err
	}
	whole := record{Kind: checkpointRecord, Window: checkpoint.Window, Snapshots: checkpoint.Snapshots}
	if s.err = replaceFile(s.checkpointPath, checkpointFormat, []record{whole}); s.err == nil {
		s.err = s.trim(checkpoint.Window)
	}
	return s.err
}

// Close gives up the folder. A second call does nothing.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == errClosed {
		return nil
	}
	s.err = errClosed
	return s.lock.Close()
}
