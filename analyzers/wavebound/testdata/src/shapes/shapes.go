// Package shapes has gates whose cap or purpose shows only indirectly.
package shapes

import "sync"

type Host interface{ Submit(tasks []int) }

type Semaphore struct {
	wake        *sync.Cond
	held, limit int
}

func (s *Semaphore) Wait() {
	for s.held > s.limit { // want `s.limit`
		s.wake.Wait()
	}
	s.held++
}

type Limiter struct{ n, max int }

func (l *Limiter) TryAcquire() bool {
	if l.n > l.max { // want `l.max`
		return false
	}
	l.n++
	return true
}

func (l *Limiter) Allow() bool {
	l.n++
	return l.n <= l.max
}

type Crew struct {
	host        Host
	slots, busy int
	queue       []int
}

func (c *Crew) room() int { return c.slots - c.busy }

func (c *Crew) fill() {
	for len(c.queue) > 0 && c.room() >= 0 { // want `c.slots`
		c.busy++
		c.host.Submit(c.queue[:1])
		c.queue = c.queue[1:]
	}
}

func (c *Crew) take(n int) (batch []int) {
	for len(c.queue) > 0 && len(batch) <= n { // want `\bn\b`
		batch = append(batch, c.queue[0])
		c.queue = c.queue[1:]
	}
	return
}

func offsets(n int) (all []int) {
	for i := 0; i <= n; i++ {
		all = append(all, 8*i)
	}
	return all
}

func (c *Crew) Pump(batchSize int) []int {
	c.host.Submit(c.take(batchSize))
	return offsets(batchSize)
}

func Roll(host Host, tasks []int, surgeBudget int) {
	n := 0
	for _, task := range tasks {
		if n > surgeBudget { // want `surgeBudget`
			return
		}
		host.Submit([]int{task})
		n++
	}
}

func Head(host Host, tasks []int, limit int) []int {
	host.Submit(tasks[:limit+1]) // want `limit`
	return tasks[:limit+1]
}
