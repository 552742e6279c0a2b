// Package mapreduce is a MapReduce scheduler in twelve rules. Its servers are
// goroutines of the calling process, which can be made to fail and to straggle.
package mapreduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A Job is a computation. Map and Reduce are called concurrently, and again
// after a fault, so they must have no side effects.
type Job struct {
	// Splits holds the input of each map task.
	Splits []string
	Map    func(split string, emit func(key, value string)) error
	// Reduce gets a key's values in the order of the splits.
	Reduce func(key string, values []string) (string, error)
	// Reducers is the number of reduce tasks, by default 1.
	Reducers int
}

// WordCount returns the job that counts runs of letters and digits, in lower case.
func WordCount(texts ...string) Job {
	return Job{
		Splits: texts,
		Map: func(text string, emit func(word, count string)) error {
			isSeparator := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) }
			for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
				emit(word, "1")
			}
			return nil
		},
		Reduce: func(_ string, ones []string) (string, error) { return strconv.Itoa(len(ones)), nil },
	}
}

// A Cluster is where a job runs. A zero stands for the default.
type Cluster struct {
	Servers int // by default 4
	Slots   int // attempts that a server runs at one time, by default 1
	// Overdue is the time after which a map attempt gets a backup, by default a second.
	Overdue time.Duration
	// MaxFailures is the number of a task's own failures that fails the job, by default 4.
	// An attempt that is cancelled, or whose server dies, does not count.
	MaxFailures int
	// Fault, if not nil, is asked what goes wrong with each attempt, concurrently.
	Fault func(Attempt) Fault
}

// An Attempt is one try at a task.
type Attempt struct {
	Reduce bool // false for a map task
	Task   int
	Number int // counts from 1 for each task
	Server int
}

// A Fault is what goes wrong with an attempt. The zero value is nothing.
type Fault struct {
	// Delay holds the attempt up before its work, and before the faults below.
	Delay time.Duration
	// Fail fails the attempt.
	Fail bool
	// Crash kills the attempt's server for good, with the map output stored there.
	Crash bool
}

// A Result is the outcome of a job.
type Result struct {
	Output map[string]string
	// Fired counts how often each rule fired, by name.
	Fired map[string]int
}

// Run runs a job to its end. It fails if a task fails too often, all servers
// die or ctx is done, and returns only after every attempt has ended.
func Run(ctx context.Context, job Job, cluster Cluster) (Result, error) {
	if job.Map == nil || job.Reduce == nil {
		return Result{}, errors.New("mapreduce: a job needs a Map and a Reduce function")
	}
	if min(job.Reducers, cluster.Servers, cluster.Slots, cluster.MaxFailures) < 0 || cluster.Overdue < 0 {
		return Result{}, errors.New("mapreduce: Reducers, Servers, Slots, Overdue and MaxFailures must not be negative")
	}
	job.Reducers = cmp.Or(job.Reducers, 1)
	cluster.Servers, cluster.Slots = cmp.Or(cluster.Servers, 4), cmp.Or(cluster.Slots, 1)
	cluster.Overdue, cluster.MaxFailures = cmp.Or(cluster.Overdue, time.Second), cmp.Or(cluster.MaxFailures, 4)

	s := newScheduler(ctx, job, cluster)
	defer s.workers.Wait()
	defer s.abort(nil)
	if err := s.addTasks(); err != nil {
		return Result{}, err
	}
	if err := s.pool.Run(s.ctx); err != nil {
		return Result{}, fmt.Errorf("mapreduce: %w", err)
	}
	return s.result, nil
}
