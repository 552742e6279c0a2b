package shape

type Host interface {
	Schedule(id int)
}

type Set[T comparable] struct{ m map[T]struct{} }

func (s *Set[T]) Has(t T) bool { _, ok := s.m[t]; return ok }

func (s *Set[T]) Claim(t T) bool {
	if s.Has(t) {
		return false
	}
	s.m[t] = struct{}{}
	return true
}

type manager struct {
	h        Host
	n        int
	launched Set[int]
}

func (m *manager) OnTick() {
	for i := range m.n {
		if m.launched.Claim(i) {
			m.h.Schedule(i)
		}
	}
}

func (m *manager) OnOne(i int) {
	if !m.launched.Has(i) {
		m.launched.Claim(i)
		m.h.Schedule(i)
	}
}
