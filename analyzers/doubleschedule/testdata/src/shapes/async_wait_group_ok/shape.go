package shape

import "sync"

type S struct {
	wg    sync.WaitGroup
	seen  sync.Map
	fetch func(string)
}

func (s *S) Visit(u string) {
	if _, ok := s.seen.Load(u); ok {
		return
	}
	s.seen.Store(u, true)
	s.wg.Go(func() {

		s.fetch(u)
	})
}
