// Package download is broken on purpose: Abort lists Running twice, where Paused was meant.
package download

import "github.com/looplab/fsm"

// New returns a download's machine.
func New() *fsm.FSM {
	return fsm.NewFSM("Waiting", fsm.Events{
		{Name: "Start", Src: []string{"Waiting", "Paused"}, Dst: "Running"},
		{Name: "Pause", Src: []string{"Running"}, Dst: "Paused"},
		{Name: "Finish", Src: []string{"Running"}, Dst: "Complete"},
		{Name: "Abort", Src: []string{"Waiting", "Running", "Running"}, Dst: "Aborted"},
	}, nil)
}
