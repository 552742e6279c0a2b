package shape

import "slices"

type X interface{ Submit(int) }
type S struct {
	x       X
	pending []int
}

func (s *S) Add(i int) { s.pending = append(s.pending, i) }
func (s *S) Cancel(i int) {
	s.pending = slices.DeleteFunc(s.pending, func(v int) bool { return v == i })
}

func (s *S) Close() { s.pending = nil }
func (s *S) Flush() {
	for _, p := range s.pending {
		s.x.Submit(p)
	}
	s.pending = nil
}
