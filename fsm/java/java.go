// Package java extracts state machines from Java source: those declared with
// Hadoop's StateMachineFactory or one of its copies. It needs no JDK and no build.
package java

import (
	"context"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// A Result is what [Extract] found. Its positions hold absolute file names.
type Result struct {
	Machines []*fsm.Machine
	Problems []Problem
	// Comments are those that contain "fsmaudit:" or "nolint", in the files
	// that declare machines or their handlers.
	Comments []Comment
}

// A Problem is a file that could not be read or parsed.
type Problem struct {
	Pos     fsm.Position
	Message string
}

// A Comment is a source comment, with its markers.
type Comment struct {
	Pos     fsm.Position
	Text    string
	OwnLine bool // no code precedes it on its line
}

// Extract returns the machines declared in files, which are absolute paths.
// The error is that of ctx; what cannot be read is listed in the result.
func Extract(ctx context.Context, files []string) (*Result, error) {
	return &Result{}, ctx.Err()
}
