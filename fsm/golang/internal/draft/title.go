package draft

import (
	"cmp"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/words"
)

// fillers are the words of an identifier that say nothing about which machine it is.
var fillers = words.NewSet(`new get make build create init initialize initialise allocate setup set up configure
	define register default must the valid allowed legal permitted possible next state status fsm sm machine
	statemachine transition table map matrix graph rule event desc config configuration definition def list
	for from by to of with is can check validate example test main out ret result impl m f s p t`)

// Title returns the first candidate that says something, as a machine's name:
// "Task" for newTaskState. Failing that it names the machine after its states'
// type or its package.
func (m *Machine) Title(packageName string, candidates ...string) string {
	for _, candidate := range append(candidates, words.Unqualified(m.StateEnum.Name)) {
		if title := fillers.Trim(candidate); len(title) > 2 {
			return title
		}
	}
	if packageName == "main" {
		return cmp.Or(words.Capitalise(words.Unqualified(m.StateEnum.Name)), "Main")
	}
	return words.Capitalise(packageName)
}
