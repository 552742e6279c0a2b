// Package lease is a sample of the statetype style: an interface, and a struct
// for each state.
package lease

import "errors"

var errRefused = errors.New("the lease is in the wrong state")

// A Lease is the right to use a worker for a while.
type Lease struct {
	state leaseState
}

// New returns a lease that nobody holds.
func New() *Lease { return &Lease{state: free{}} }

// Acquire gives the lease to a holder, or renews it.
func (l *Lease) Acquire(holder string) error { return l.state.acquire(l, holder) }

// Release gives the lease back.
func (l *Lease) Release() error { return l.state.release(l) }

// Expire is called at the end of each term.
func (l *Lease) Expire() { l.state.expire(l) }

type leaseState interface {
	acquire(l *Lease, holder string) error
	release(l *Lease) error
	expire(l *Lease)
}

type free struct{}

func (free) acquire(l *Lease, holder string) error {
	l.state = held{holder}
	return nil
}

func (free) release(*Lease) error { return errRefused }
func (free) expire(*Lease)        {}

type held struct{ holder string }

func (held) acquire(*Lease, string) error { return errRefused }

func (held) release(l *Lease) error {
	l.state = free{}
	return nil
}

func (s held) expire(l *Lease) { l.state = overdue(s) }

// An overdue lease can be renewed by its holder for one more term.
type overdue struct{ holder string }

func (s overdue) acquire(l *Lease, holder string) error {
	if holder != s.holder {
		return errRefused
	}
	l.state = held{holder}
	return nil
}

func (overdue) release(*Lease) error { return errRefused }
func (overdue) expire(l *Lease)      { l.state = free{} }
