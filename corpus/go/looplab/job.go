// Package job is a build job whose life is declared with looplab/fsm.
package job

import (
	"context"

	"github.com/looplab/fsm"
)

// The states of a job.
const (
	Queued    = "queued"
	Fetching  = "fetching"
	Building  = "building"
	Testing   = "testing"
	Passed    = "passed"
	Failed    = "failed"
	Cancelled = "cancelled"
)

// The events of a job.
const (
	Assign  = "assign"
	Fetched = "fetched"
	Built   = "built"
	Pass    = "pass"
	Fail    = "fail"
	Cancel  = "cancel"
	Retry   = "retry"
)

var active = []string{Fetching, Building, Testing}

// A Job builds and tests one commit.
type Job struct {
	machine  *fsm.FSM
	worker   string
	attempts int
}

// New returns a job that waits for a worker.
func New() *Job {
	j := &Job{}
	j.machine = fsm.NewFSM(Queued, fsm.Events{
		{Name: Assign, Src: []string{Queued}, Dst: Fetching},
		{Name: Fetched, Src: []string{Fetching}, Dst: Building},
		{Name: Built, Src: []string{Building}, Dst: Testing},
		{Name: Pass, Src: []string{Testing}, Dst: Passed},
		{Name: Fail, Src: active, Dst: Failed},
		{Name: Cancel, Src: append([]string{Queued}, active...), Dst: Cancelled},
		{Name: Retry, Src: []string{Failed}, Dst: Queued},
	}, fsm.Callbacks{
		"before_" + Assign:   j.takeWorker,
		"enter_" + Passed:    j.freeWorker,
		"enter_" + Failed:    j.freeWorker,
		"enter_" + Cancelled: j.freeWorker,
	})
	return j
}

// Start gives the job to a worker.
func (j *Job) Start(ctx context.Context, worker string) error {
	return j.machine.Event(ctx, Assign, worker)
}

func (j *Job) takeWorker(_ context.Context, event *fsm.Event) {
	j.worker = event.Args[0].(string)
	j.attempts++
}

func (j *Job) freeWorker(context.Context, *fsm.Event) { j.worker = "" }
