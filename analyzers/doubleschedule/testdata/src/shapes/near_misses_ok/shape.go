package shape

import "slices"

type Req struct{ ID, Stage int }
type List struct{ IDs []int }

func (l *List) Truncate() { l.IDs = nil }

type X interface {
	Schedule(Req)
	Submit(List)
	Launch([]int)
	Dispatch(int, []int)
}

type S struct {
	x                        X
	pending, all             []int
	got, quorum, total, seen int
	sent, released           bool
}

func (s *S) Stages(id int) { s.x.Schedule(Req{id, 1}); s.x.Schedule(Req{id, 2}) }
func (s *S) Next(id int)   { s.x.Schedule(Req{ID: id}); id++; s.x.Schedule(Req{ID: id}) }
func (s *S) Truncates(ids []int) {
	var l List
	for _, id := range ids {
		l.IDs = append(l.IDs, id)
		s.x.Submit(l)
		l.Truncate()
	}
}

func (s *S) Fresh(ids []int) {
	for _, id := range ids {
		var l List
		l.IDs = append(l.IDs, id)
		s.x.Submit(l)
	}
}

func (s *S) EachKeyOnce(by map[int][]int) {
	for k := range by {
		by[k] = append(by[k], 0)
		s.x.Dispatch(k, by[k])
	}
}

func (s *S) OnAck(id int) {
	s.pending = slices.DeleteFunc(s.pending, func(v int) bool { return v == id })
}

func (s *S) OnTick() { s.x.Launch(s.pending) }
func (s *S) OnLast() {
	s.seen++
	if s.seen >= s.total {
		s.released = true
		s.x.Launch(s.all)
	}
}

func (s *S) OnVote() {
	if !s.sent {
		s.vote()
	}
}

func (s *S) vote() {
	s.got++
	if s.got >= s.quorum {
		s.sent = true
		s.x.Launch(s.all)
	}
}
