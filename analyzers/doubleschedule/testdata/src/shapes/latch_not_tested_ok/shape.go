package shape

type X interface{ ScheduleTasks([]int) }
type S struct {
	x         X
	all       []int
	got, min  int
	scheduled bool
}

func (s *S) OnSourceCompleted() {
	s.got++
	if s.got >= s.min && !s.scheduled {
		s.scheduled = true
		s.x.ScheduleTasks(s.all)
	}
}
