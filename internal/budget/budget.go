// Package budget holds machines to the redundancy that the configuration allows.
package budget

import (
	"fmt"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/internal/checkname"
	"github.com/fsmaudit/fsmaudit/internal/config"
)

// Defects returns one defect if the machine's duplicates pass its budget.
func Defects(machine *fsm.Machine, settings *config.Config) []audit.Defect {
	allowed, limited := settings.Budget(machine.Package, machine.Name)
	if !limited {
		return nil
	}
	counts := audit.Summaries([]*fsm.Machine{machine})[0].Counts
	if counts.Duplicate <= allowed {
		return nil
	}
	message := fmt.Sprintf("%s has %d duplicate declarations, over its budget of %d; fsmaudit audit --machine lists them", machine.Name, counts.Duplicate, allowed)
	return []audit.Defect{{Check: checkname.Budget, Pos: machine.Pos, Message: message}}
}
