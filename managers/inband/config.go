// Package inband runs a windowed stream whose operators' properties can be
// changed while it runs, in the way proposed for Apache Apex.
//
// A change travels with the data, ahead of a window. It may cover several
// operators, and takes effect in all their partitions at that one window. It is
// logged before it is acknowledged, and after a crash it takes effect at the same
// window again, so a replayed window has the same output as before.
package inband

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"
)

// A Tuple is one item of a stream. Its key picks the partition that gets it.
type Tuple struct{ Key, Value string }

// An Operator is the code of one partition. Its methods are called one at a
// time, and must give the same results for the same calls.
type Operator interface {
	// SetProperty is called only between windows, and is the one place where a
	// property may change. Whether it fails must depend on its arguments alone:
	// a change is validated by trying it on a spare operator.
	SetProperty(name, value string) error

	// BeginWindow, Process for each tuple, and EndWindow make up a window.
	BeginWindow(window int64)
	Process(tuple Tuple, emit func(Tuple)) error
	EndWindow(emit func(Tuple)) error

	// Snapshot returns all that outlasts a window, every property included.
	Snapshot() ([]byte, error)
	// Restore gives a new operator the state of a snapshot.
	Restore(snapshot []byte) error
}

// An Input feeds the stream.
type Input struct {
	Name string
	// Read returns the tuples of a window, or io.EOF if the input ended before it.
	// Windows count from 1. Read sets their pace, and may wait until ctx is done.
	// After a restart it must return the same tuples for the same window.
	Read func(ctx context.Context, window int64) ([]Tuple, error)
}

// A Node is an operator with its place in the stream.
type Node struct {
	Name string
	// New returns an operator with its first properties.
	New func() Operator
	// Partitions is the number of operators that share the tuples, by default 1.
	Partitions int
	// From names inputs and earlier nodes. Within a window, tuples come in this
	// order, and from a node in the order of its partitions.
	From []string
	// Output, if not nil, gets what a partition emitted in a window, at least once.
	// Different partitions call it concurrently.
	Output func(partition int, window int64, tuples []Tuple) error
}

// A Config describes a stream.
type Config struct {
	// Dir is the folder for the change log and the checkpoint.
	Dir    string
	Inputs []Input
	Nodes  []Node
	// CheckpointEvery is the number of windows between checkpoints, by default 60.
	CheckpointEvery int64
}

const defaultCheckpointEvery = 60

func (c Config) validate() error {
	switch {
	case c.Dir == "":
		return errors.New("the stream has no Dir")
	case c.CheckpointEvery < 0:
		return fmt.Errorf("CheckpointEvery is %d, want 0 or more", c.CheckpointEvery)
	case len(c.Inputs) == 0 || len(c.Nodes) == 0:
		return errors.New("the stream needs an input and a node")
	}
	declared := map[string]bool{}
	declare := func(name string) error {
		if name == "" || !utf8.ValidString(name) || declared[name] {
			return fmt.Errorf("the name %q is empty, not UTF-8 or used twice", name)
		}
		declared[name] = true
		return nil
	}
	for _, input := range c.Inputs {
		if input.Read == nil {
			return fmt.Errorf("input %q has no Read function", input.Name)
		}
		if err := declare(input.Name); err != nil {
			return err
		}
	}
	for _, node := range c.Nodes {
		if err := node.validate(declared); err != nil {
			return fmt.Errorf("node %q: %w", node.Name, err)
		}
		if err := declare(node.Name); err != nil {
			return err
		}
	}
	return nil
}

func (n Node) validate(declared map[string]bool) error {
	switch {
	case n.New == nil:
		return errors.New("it has no New function")
	case n.Partitions < 0:
		return fmt.Errorf("it has %d partitions", n.Partitions)
	case len(n.From) == 0:
		return errors.New("it reads from nothing")
	}
	for _, from := range n.From {
		if !declared[from] {
			return fmt.Errorf("it reads from %q, which is no input or earlier node", from)
		}
	}
	return nil
}

func (n Node) newOperator() (Operator, error) {
	operator := n.New()
	if operator == nil {
		return nil, fmt.Errorf("node %q: New returned nil", n.Name)
	}
	return operator, nil
}
