// Package printer is broken on purpose: an idle printer has two answers to Jam, so Fire panics.
package printer

import "github.com/qmuntal/stateless"

// New returns a printer's machine.
func New() *stateless.StateMachine {
	machine := stateless.NewStateMachine("Idle")
	machine.Configure("Idle").
		Permit("Print", "Printing").
		Ignore("Jam")
	machine.Configure("Printing").
		Permit("Finish", "Idle")
	for _, state := range []string{"Idle", "Printing"} {
		machine.Configure(state).Permit("Jam", "Jammed")
	}
	machine.Configure("Jammed").
		Permit("Clear", "Idle")
	return machine
}
