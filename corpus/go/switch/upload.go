// Package upload is a sample of the switch style: a state field that methods
// test and assign, with no table anywhere.
package upload

import (
	"errors"
	"sync"
)

// A State is how far an upload has come.
type State int

const (
	Queued State = iota
	Sending
	Paused
	Verifying
	Stored
	Abandoned
)

// A Reply is what the server says about an upload.
type Reply int

const (
	Received Reply = iota
	Throttled
	ChecksumOK
	ChecksumBad
)

const maxAttempts = 3

// An Upload sends one file and has the server verify it.
type Upload struct {
	mu       sync.Mutex
	state    State
	attempts int
	history  []State
}

// Send starts or resumes the upload.
func (u *Upload) Send() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.state != Queued && u.state != Paused {
		return errors.New("the upload is not waiting")
	}
	u.setState(Sending)
	return nil
}

// Handle acts on a reply of the server.
func (u *Upload) Handle(reply Reply) {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch u.state {
	case Sending:
		switch reply {
		case Received:
			u.setState(Verifying)
		case Throttled:
			u.setState(Paused)
		}
	case Verifying:
		switch reply {
		case ChecksumOK:
			u.setState(Stored)
		case ChecksumBad:
			u.retry()
		}
	}
}

// Cancel gives up, unless the upload is over.
func (u *Upload) Cancel() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if !u.isOver() {
		u.setState(Abandoned)
	}
}

func (u *Upload) retry() {
	if u.attempts++; u.attempts == maxAttempts {
		u.setState(Abandoned)
		return
	}
	u.setState(Queued)
}

func (u *Upload) isOver() bool { return u.state == Stored || u.state == Abandoned }

func (u *Upload) setState(next State) {
	u.history = append(u.history, u.state)
	u.state = next
}
