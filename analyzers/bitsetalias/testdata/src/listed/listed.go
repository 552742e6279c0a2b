// Package listed has a set type that only the configuration makes known.
package listed

type Spans interface {
	CutOut(other Spans)
	Fork() Spans
	Width() int
}

type Calendar struct{ open, booked Spans }

func (c *Calendar) FreeTime() int {
	free := c.open
	free.CutOut(c.booked) // want `FreeTime changes c.open`
	return free.Width()
}

func (c *Calendar) FreeTimeForked() int {
	free := c.open.Fork()
	free.CutOut(c.booked)
	return free.Width()
}
