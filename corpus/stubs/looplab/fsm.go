// Package fsm stands in for github.com/looplab/fsm: signatures only, no behaviour.
package fsm

import "context"

type FSM struct{}

type EventDesc struct {
	Name string
	Src  []string
	Dst  string
}

type Event struct {
	FSM             *FSM
	Event, Src, Dst string
	Err             error
	Args            []any
}

type (
	Events    []EventDesc
	Callback  func(context.Context, *Event)
	Callbacks map[string]Callback
)

func NewFSM(string, []EventDesc, map[string]Callback) *FSM { return &FSM{} }

func (*FSM) Event(context.Context, string, ...any) error { return nil }
func (*FSM) Current() string                             { return "" }
func (*FSM) Is(string) bool                              { return false }
func (*FSM) Can(string) bool                             { return false }
func (*FSM) Cannot(string) bool                          { return false }
func (*FSM) SetState(string)                             {}

func (*Event) Cancel(...error) {}
