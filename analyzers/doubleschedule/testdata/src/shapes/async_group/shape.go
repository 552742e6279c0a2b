package shape

type G interface{ Go(func() error) }
type S struct {
	g          G
	inProgress map[string]bool
	pull       func(string) error
}

func (s *S) Want(img string) {
	if s.inProgress[img] {
		return
	}

	s.g.Go(func() error {
		s.inProgress[img] = true // want `inProgress is set only inside the goroutine that it should guard`
		return s.pull(img)
	})
}
