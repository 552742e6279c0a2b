// Package volume is broken on purpose: nothing leads to Detaching.
package volume

import "slices"

// A State is what a volume is doing.
type State int

// The states.
const (
	Available State = iota
	Attaching
	Attached
	Detaching
)

var transitions = map[State][]State{
	Available: {Attaching},
	Attaching: {Attached, Available},
	Attached:  {Available},
	Detaching: {Available},
}

// A Volume is a disk that one machine at a time may use.
type Volume struct{ state State }

// Move changes the state if the table allows it.
func (v *Volume) Move(to State) bool {
	allowed := slices.Contains(transitions[v.state], to)
	if allowed {
		v.state = to
	}
	return allowed
}
