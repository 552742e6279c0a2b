// Package fsmcallback defines the pass that finds looplab/fsm names that bind to nothing.
//
// fsmcallback: a looplab/fsm callback that never runs, or an event that the table lacks
//
// The library drops a callback whose key matches no state or event, and says
// nothing. Where two keys bind to one slot ("open" and "enter_open"), one of
// them wins at random. An event fired by a name that the table lacks always
// fails with UnknownEventError.
//
// # Wrong
//
//	fsm.NewFSM("closed",
//		fsm.Events{{Name: "open", Src: []string{"closed"}, Dst: "opened"}},
//		fsm.Callbacks{"enter_open": ringBell})
//
// # Right
//
//	fsm.NewFSM("closed",
//		fsm.Events{{Name: "open", Src: []string{"closed"}, Dst: "opened"}},
//		fsm.Callbacks{"enter_opened": ringBell})
//
// # Not seen
//
// Keys and event names that are known only at run time, and events fired from
// another package.
package fsmcallback
