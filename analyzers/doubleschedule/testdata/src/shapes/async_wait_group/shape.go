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

	s.wg.Go(func() {
		s.seen.Store(u, true) // want `seen is set only inside the goroutine that it should guard`
		s.fetch(u)
	})
}
