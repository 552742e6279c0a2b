package audit

import "github.com/fsmaudit/fsmaudit/fsm"

// The checks that a [Defect] can come from.
const (
	Conflict    = "fsmconflict"
	Repeat      = "fsmrepeat"
	Unreachable = "fsmunreachable"
	Undeclared  = "fsmundeclared"
	Callback    = "fsmcallback"
)

// A Defect is a part of a machine that does not do at run time what it says.
type Defect struct {
	Check   string
	Pos     fsm.Position
	Message string // holds no position, so it stays the same when code moves
	Related []Related
	// State and Event say where in the table the defect is. Either may be empty.
	State, Event string
}

// A Related is another place that a defect involves.
type Related struct {
	Pos     fsm.Position
	Message string
}

// Defects returns the defects of a machine, in source order.
func Defects(m *fsm.Machine) []Defect {
	return nil
}

// Finals returns the states in which a machine ends.
func Finals(m *fsm.Machine) []string { return m.Final }
