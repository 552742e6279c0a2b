package illtyped

import "example.com/missing"

type stats struct{ succeeded int }

func (s *stats) OnDone(task missing.Task, ok bool) {
	s.succeeded++ // want `without a test of ok`
}

func (s *stats) Unknown(task missing.Task) {
	if result, err := task.Run(); err == nil && result.Success {
		s.succeeded++
	}
	s.absent.succeeded++
}
