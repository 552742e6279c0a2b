// Package fsmrepeat defines the pass that finds transitions declared twice.
//
// fsmrepeat: the same transition declared twice
//
// The second declaration adds nothing, and is often a copy in which a state or
// an event was meant to change. With qmuntal/stateless, Fire panics even though
// the two agree. The check covers Go and Java.
//
// # Wrong
//
//	{Name: "abort", Src: []string{"loading", "saving", "loading"}, Dst: "idle"},
//
// # Right
//
//	{Name: "abort", Src: []string{"loading", "saving", "checking"}, Dst: "idle"},
//
// # Not seen
//
// Inferred machines, and transitions without an event.
package fsmrepeat
