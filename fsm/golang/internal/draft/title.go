package draft

import (
	"cmp"

	"github.com/fsmaudit/fsmaudit/internal/words"
)

// fillers are the words of an identifier that say nothing about which machine it is.
var fillers = words.NewSet(`new get make build create init initialize initialise allocate setup set up configure
	define register default must the valid allowed legal permitted possible next state status fsm sm machine
	statemachine transition table tbl row map matrix graph rule event desc config configuration definition def list
	for from by to of with is can check validate initiate type main out ret result impl instance base m f s p t`)

// Title names a machine by the first candidate that says something: "Task" for
// newTaskState. Failing that it is named after its states' type or its package.
func (m *Machine) Title(packageName string, candidates ...string) {
	m.Name, m.isUntitled = cmp.Or(fillers.Trim(packageName), words.Capitalise(packageName)), true
	if packageName == "main" {
		m.Name = cmp.Or(words.Capitalise(words.Unqualified(m.StateEnum.Name)), m.Name)
	}
	for _, candidate := range append(candidates, words.Unqualified(m.StateEnum.Name)) {
		m.Retitle(candidate)
	}
}

// Retitle offers another name to a machine that has only its package's.
func (m *Machine) Retitle(candidate string) {
	if title := fillers.Trim(candidate); m.isUntitled && len(title) > 1 {
		m.Name, m.isUntitled = title, false
	}
}
