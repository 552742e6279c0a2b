// Package orderly has nothing to report.
package orderly

import (
	"sync"

	"github.com/gin-gonic/gin"
)

type counter struct {
	limit, budget    int
	current, next    []int
	window, previous int
	open             bool
	windowLock       sync.Mutex
}

func (c *counter) SetProperty(_ string, limit int) { c.limit = limit; c.budget = limit }

func (c *counter) BeginWindow(window int) {
	c.windowLock.Lock()
	c.open = true
	c.previous, c.window = c.window, window
	c.budget = c.limit
	c.current, c.next = c.next, nil
}

func (c *counter) Process(n int) {
	c.budget--
	c.current = append(c.current, n)
	c.previous = c.window
}

func (c *counter) EndWindow() {
	c.open = false
	c.windowLock.Unlock()
}

func (c *counter) whenClosed(*gin.Context) {
	if !c.open {
		c.limit = 1
	}
}

func (c *counter) afterTheWindow(*gin.Context) {
	c.windowLock.Lock()
	defer c.windowLock.Unlock()
	c.limit = 1
}

func (c *counter) preview(*gin.Context) {
	fresh, byValue := &counter{}, counter{}
	fresh.limit, byValue.limit = 1, 2
}

func (c *counter) configureBeforeStart() { c.limit = 10 }

func fanOut(all []*counter) {
	var group sync.WaitGroup
	for _, c := range all {
		group.Go(func() { c.SetProperty("limit", 1) })
	}
	group.Wait()
	for _, c := range all {
		c.BeginWindow(1)
	}
}

// A dialog has windows and properties, but no stream.
type dialog struct{ title string }

func (d *dialog) SetProperty(_, title string) { d.title = title }
func (d *dialog) BeginWindow() string         { return d.title }
func (d *dialog) rename(c *gin.Context)       { d.title = c.Value }

// A clock moves its own pending values on; they are no changes from outside.
type clock struct{ watermark, pendingWatermark, deadline, nextDeadline int }

func (c *clock) BeginWindow() {
	c.watermark, c.deadline = c.pendingWatermark, c.nextDeadline
	c.nextDeadline += 10
}

func (c *clock) Process(stamp int) {
	c.pendingWatermark = stamp
	if stamp < c.watermark || stamp > c.deadline {
		c.watermark, c.deadline = stamp, stamp
	}
}
