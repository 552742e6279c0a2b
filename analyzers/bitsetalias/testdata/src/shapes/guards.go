package shapes

import (
	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"
)

type Host interface{ Schedule(tasks ...uint32) }

type Claimer struct {
	host       Host
	sent, over *roaring.Bitmap
}

func (c *Claimer) release() {
	for task := range uint32(8) {
		if c.sent.CheckedAdd(task) {
			c.host.Schedule(task)
		}
	}
}

func (c *Claimer) OnTick() {
	c.sent.AndNot(c.over) // want `c.sent records what has been scheduled`
	if c.sent.IsEmpty() {
		c.release()
	}
}

type Scanner struct {
	host       Host
	sent, over *bitset.BitSet
}

func (s *Scanner) OnTick() {
	s.sent.InPlaceDifference(s.over) // want `s.sent records what has been scheduled`
	if s.sent.Any() {
		return
	}
	if task, ok := s.sent.NextClear(0); ok {
		s.sent.Set(task)
		s.host.Schedule(uint32(task))
	}
}

type Sifter struct {
	host              Host
	ready, sent, over *roaring.Bitmap
}

func (s *Sifter) release() {
	todo := roaring.AndNot(s.ready, s.sent)
	s.sent.Or(todo)
	s.host.Schedule(todo.ToArray()...)
}

func (s *Sifter) OnTick() {
	s.sent.AndNot(s.over) // want `s.sent records what has been scheduled`
	if s.sent.IsEmpty() {
		s.release()
	}
}

// A DoubleSifter takes the finished tasks out of its candidates too.
type DoubleSifter struct {
	host              Host
	ready, sent, over *roaring.Bitmap
}

func (s *DoubleSifter) release() {
	todo := roaring.AndNot(s.ready, s.sent)
	todo.AndNot(s.over)
	s.sent.Or(todo)
	s.host.Schedule(todo.ToArray()...)
}

func (s *DoubleSifter) OnTick() {
	s.sent.AndNot(s.over)
	if s.sent.IsEmpty() {
		s.release()
	}
}
