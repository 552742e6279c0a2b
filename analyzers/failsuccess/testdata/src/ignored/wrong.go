package ignored

import (
	"log"
	"sync/atomic"

	"batch"
)

type tally struct {
	successCount atomic.Int64
	passed       []int
	phases       map[int]batch.Phase
}

func (t *tally) OnFinished(id int, _ error) {
	t.successCount.Add(1) // want `a success is recorded \(successCount\) without a test of the outcome, so a failed task counts as succeeded`
}

func (t *tally) OnResult(r batch.Result) {
	t.passed = append(t.passed, r.ID) // want `a success is recorded \(passed\) without a test of r.Err`
}

func (t *tally) OnExit(e batch.Exit) {
	t.markSucceeded(e.ID) // want `a success is recorded \(batch.PhaseSucceeded\) without a test of e.ExitCode`
}

func (t *tally) markSucceeded(id int) { t.phases[id] = batch.PhaseSucceeded }

func (t *tally) OnPhase(id int, phase batch.Phase) {
	log.Printf("%d is %v", id, phase)
	t.successCount.Add(1) // want `without a test of phase`
}

func collect(results <-chan batch.Result) (succeeded int) {
	for r := range results {
		log.Print(r.ID)
		succeeded++ // want `without a test of r.Err`
	}
	return succeeded
}

func runAll(host batch.Host, ids []int) (succeeded int) {
	for _, id := range ids {
		_ = host.Run(id)
		succeeded++ // want `without a test of the error of Run`
	}
	return succeeded
}

type countsDown struct {
	host        batch.Host
	stages      [][]int
	outstanding int
}

func (c *countsDown) OnTaskDone(id int, err error) {
	if err != nil {
		log.Print(err)
	}
	c.outstanding-- // want `the task is marked as finished \(outstanding\) even when err is not nil, so a failure opens the barrier that releases more tasks`
	if c.outstanding > 0 {
		return
	}
	c.outstanding = len(c.stages[0])
	c.host.ScheduleTasks(c.stages[0])
	c.stages = c.stages[1:]
}

type bySets struct {
	host            batch.Host
	sent, completed *batch.Set
	rest            []int
}

func (b *bySets) OnAttemptEnded(id int, failed bool) {
	b.completed.Add(id) // want `the task is marked as finished \(completed\) without a test of failed`
	b.advance()
}

func (b *bySets) drained() bool { return b.completed.IsSuperSet(b.sent) }

func (b *bySets) advance() {
	if b.drained() {
		b.host.ScheduleTasks(b.rest)
	}
}

type byScan struct {
	host batch.Host
	wave []int
	over map[int]bool
}

func (b *byScan) OnTaskCompleted(id int, _ bool) {
	b.over[id] = true // want `the task is marked as finished \(over\)`
	for _, member := range b.wave {
		if !b.over[member] {
			return
		}
	}
	b.host.ScheduleTasks(b.wave)
}

type dag struct {
	host     batch.Host
	children map[int][]int
	unmet    map[int]int
}

func (d *dag) OnResult(r batch.Result) {
	for _, child := range d.children[r.ID] {
		d.unmet[child]-- // want `the task is marked as finished \(unmet\)`
		if d.unmet[child] == 0 {
			d.host.Launch(child)
		}
	}
}

type byDifference struct {
	host            batch.Host
	issued, settled *batch.Set
	rest            []int
}

func (b *byDifference) OnTaskCompleted(id int, success bool) error {
	if err := b.host.Cleanup(id); err != nil {
		return err
	}
	b.settled.Add(id) // want `the task is marked as finished \(settled\) without a test of success`
	for len(b.rest) > 0 && b.nothingLeft() {
		b.host.ScheduleTasks(b.rest)
	}
	return nil
}

func (b *byDifference) nothingLeft() bool {
	left := b.issued.Clone()
	left.Subtract(b.settled)
	return left.None()
}
