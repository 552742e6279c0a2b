package shape

type Host interface {
	Schedule(id int)
}

type Set[T comparable] struct{ m map[T]struct{} }

func (s *Set[T]) Has(t T) bool { _, ok := s.m[t]; return ok }

func (s *Set[T]) Add(t T) { s.m[t] = struct{}{} }

type manager struct {
	h              Host
	n              int
	launched, done Set[int]
}

func (m *manager) OnDone(d int) {
	m.done.Add(d)
	for i := range m.n {
		if !m.launched.Has(i) { // want `launched is tested before scheduling but never set`
			m.h.Schedule(i)
		}
	}
}
