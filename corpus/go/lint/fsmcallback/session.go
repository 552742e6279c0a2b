// Package session is broken on purpose: a callback's key is misspelt, so the token is never erased.
package session

import (
	"context"

	"github.com/looplab/fsm"
)

// A Session is one user's time on the site.
type Session struct {
	machine *fsm.FSM
	token   string
}

// New returns a session that nobody has logged in to.
func New() *Session {
	s := &Session{}
	s.machine = fsm.NewFSM("anonymous", fsm.Events{
		{Name: "login", Src: []string{"anonymous", "expired"}, Dst: "active"},
		{Name: "timeout", Src: []string{"active"}, Dst: "expired"},
	}, fsm.Callbacks{
		"enter_expierd": func(context.Context, *fsm.Event) { s.token = "" },
	})
	return s
}
