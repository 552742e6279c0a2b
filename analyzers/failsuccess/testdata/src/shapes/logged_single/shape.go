package shape

import "log"

type S struct{ saved, successes int }

func (s *S) Save(save func() error) {
	if err := save(); err != nil {
		log.Print(err)
	}
	s.successes++ // want `a success is recorded \(successes\) even when err is not nil`
}
