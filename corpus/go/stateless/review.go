// Package review is a code review whose life is declared with qmuntal/stateless.
package review

import (
	"context"

	"github.com/qmuntal/stateless"
)

// A State is where a review stands.
type State string

// Open is the superstate of Waiting, Reworking and Approved.
const (
	Draft     State = "draft"
	Open      State = "open"
	Waiting   State = "waiting"
	Reworking State = "reworking"
	Approved  State = "approved"
	Merged    State = "merged"
	Abandoned State = "abandoned"
)

// A Trigger is something that a person does to a review.
type Trigger string

// The triggers.
const (
	Publish Trigger = "publish"
	Vote    Trigger = "vote"
	Push    Trigger = "push"
	Comment Trigger = "comment"
	Merge   Trigger = "merge"
	Abandon Trigger = "abandon"
)

// A Review is a change that waits for votes.
type Review struct {
	machine         *stateless.StateMachine
	score, comments int
	checksPassed    bool
}

// New returns a draft.
func New() *Review {
	r := &Review{machine: stateless.NewStateMachine(Draft)}
	r.machine.Configure(Draft).
		Permit(Publish, Waiting).
		Ignore(Push)
	r.machine.Configure(Open).
		InternalTransition(Comment, r.countComment).
		Permit(Abandon, Abandoned)
	r.machine.Configure(Waiting).SubstateOf(Open).
		OnEntry(r.clearVotes).
		PermitDynamic(Vote, r.afterVote).
		PermitReentry(Push)
	r.machine.Configure(Reworking).SubstateOf(Open).
		Permit(Push, Waiting)
	r.machine.Configure(Approved).SubstateOf(Open).
		Permit(Push, Waiting).
		Permit(Merge, Merged, r.isGreen)
	return r
}

func (r *Review) afterVote(context.Context, ...any) (stateless.State, error) {
	if r.score < 0 {
		return Reworking, nil
	}
	return Approved, nil
}

func (r *Review) isGreen(context.Context, ...any) bool { return r.checksPassed }

func (r *Review) clearVotes(context.Context, ...any) error {
	r.score = 0
	return nil
}

func (r *Review) countComment(context.Context, ...any) error {
	r.comments++
	return nil
}
