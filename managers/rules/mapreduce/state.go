package mapreduce

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/fsmaudit/fsmaudit/managers/rules"
)

// A scheduler is the state that all tasks share. Only rules and events touch
// it; workers read no more than job and cluster.
type scheduler struct {
	job     Job
	cluster Cluster
	ctx     context.Context
	abort   context.CancelCauseFunc
	pool    rules.Pool
	workers sync.WaitGroup

	servers     []*server
	maps        []*mapTask
	outputless  []*mapTask // those admitted that have no output
	published   []location // every map output so far, lost or not
	reducesLeft int
	result      Result
}

type mapTask struct {
	*scheduler
	task     *rules.Task
	index    int
	launches int
	failures int
	attempts []*attempt
	output   *attempt
}

type reduceTask struct {
	*scheduler
	index    int
	launches int
	failures int
	attempt  *attempt
	inbox    *inbox
	sent     int // how much of published the attempt has been told
	done     bool
}

type attempt struct {
	Attempt
	server  *server
	mapTask *mapTask // nil for a reduce
	stop    context.CancelFunc

	overdue, wantsBackup, backedUp, cancelled bool

	ended   bool
	err     error
	reduced map[string]string
}

func newScheduler(ctx context.Context, job Job, cluster Cluster) *scheduler {
	s := &scheduler{job: job, cluster: cluster, reducesLeft: job.Reducers}
	s.ctx, s.abort = context.WithCancelCause(ctx)
	s.result = Result{Output: map[string]string{}, Fired: map[string]int{}}
	s.pool.OnFire = func(_, rule string) { s.result.Fired[rule]++ }
	for id := range cluster.Servers {
		s.servers = append(s.servers, newServer(s.ctx, id))
	}
	return s
}

func (s *scheduler) addTasks() error {
	var errs []error
	checked := func(task *rules.Task, err error) *rules.Task {
		errs = append(errs, err)
		return task
	}
	tasks := []*rules.Task{
		checked(rules.NewTask("scheduler", s, (*scheduler).jobDone, schedulerRules)),
		checked(rules.NewTask("map set", s, (*scheduler).jobDone, mapSetRules)),
	}
	for index := range s.job.Splits {
		m := &mapTask{scheduler: s, index: index}
		m.task = checked(rules.NewTask(fmt.Sprint("map ", index), m, (*mapTask).outputSafe, mapTaskRules))
		s.maps = append(s.maps, m)
	}
	for index := range s.job.Reducers {
		r := &reduceTask{scheduler: s, index: index}
		tasks = append(tasks, checked(rules.NewTask(fmt.Sprint("reduce ", index), r, (*reduceTask).outputRecorded, reduceTaskRules)))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	s.admit(0)
	for _, task := range tasks {
		s.pool.Activate(task)
	}
	return nil
}

// admit activates a map task. Each waits for the first launch of the one before
// it, so that a pass does not visit all that are queuing for a slot.
func (s *scheduler) admit(index int) {
	if index < len(s.maps) {
		s.outputless = append(s.outputless, s.maps[index])
		s.pool.Activate(s.maps[index].task)
	}
}

func (m *mapTask) setOutput(output *attempt) {
	m.output = output
	m.outputless = slices.DeleteFunc(m.outputless, func(other *mapTask) bool { return other == m })
	if output == nil {
		m.outputless = append(m.outputless, m)
	}
}

func hasFailed(a *attempt) bool    { return a.ended && a.err != nil }
func hasSucceeded(a *attempt) bool { return a.ended && a.err == nil }

func isUnmarkedStraggler(a *attempt) bool { return a.overdue && !a.wantsBackup }

func (a *attempt) needsBackup() bool {
	return a.wantsBackup && !a.backedUp && !a.cancelled && a.mapTask.output == nil
}

func (s *scheduler) canBackUp(a *attempt) bool {
	return a.needsBackup() && s.freeServer(a.mapTask) != nil
}

func (a *attempt) cancel() {
	a.cancelled = true
	a.stop()
}

// findAttempt searches the attempts that hold a slot.
func (s *scheduler) findAttempt(matches func(*attempt) bool) *attempt {
	for _, server := range s.servers {
		if found := first(server.running, matches); found != nil {
			return found
		}
	}
	return nil
}

func (m *mapTask) findOwn(matches func(*attempt) bool) *attempt { return first(m.attempts, matches) }

func first(attempts []*attempt, matches func(*attempt) bool) *attempt {
	if position := slices.IndexFunc(attempts, matches); position >= 0 {
		return attempts[position]
	}
	return nil
}

func (m *mapTask) forget(gone *attempt) {
	m.attempts = slices.DeleteFunc(m.attempts, func(a *attempt) bool { return a == gone })
}

func (m *mapTask) waiting() bool { return m.output == nil && len(m.attempts) == 0 }

// countFailure ends the job when a task has failed too often by its own fault.
func (s *scheduler) countFailure(failed *attempt, failures *int) {
	if failed.cancelled || failed.err == errServerDied {
		return
	}
	if *failures++; *failures >= s.cluster.MaxFailures {
		kind := "map"
		if failed.Reduce {
			kind = "reduce"
		}
		s.abort(fmt.Errorf("%s task %d failed %d times: %w", kind, failed.Task, *failures, failed.err))
	}
}
