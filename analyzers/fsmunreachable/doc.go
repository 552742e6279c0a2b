// Package fsmunreachable defines the pass that finds states with no way in.
//
// fsmunreachable: a state that no path from an initial state reaches
//
// The state's transitions and handlers never run: either the transition into it
// is missing, or it is left over. The check covers Go and Java.
//
// Only closed machines with a known initial state are checked. A state that is
// entered from outside the table, as by SetState, is reachable.
//
// # Wrong
//
//	fsm.NewFSM("idle", fsm.Events{
//		{Name: "start", Src: []string{"idle"}, Dst: "running"},
//		{Name: "resume", Src: []string{"paused"}, Dst: "running"},
//	}, nil)
//
// # Right
//
//	fsm.NewFSM("idle", fsm.Events{
//		{Name: "start", Src: []string{"idle"}, Dst: "running"},
//		{Name: "pause", Src: []string{"running"}, Dst: "paused"},
//		{Name: "resume", Src: []string{"paused"}, Dst: "running"},
//	}, nil)
//
// # Not seen
//
// Inferred machines, machines with an unresolved part, and a state whose only
// way in is an event that nobody fires or a guard that is never true. A write
// of the state in another package is not seen either, so the state that it
// enters may be reported wrongly.
package fsmunreachable
