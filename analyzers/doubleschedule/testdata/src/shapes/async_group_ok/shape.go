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
	s.inProgress[img] = true
	s.g.Go(func() error {

		return s.pull(img)
	})
}
