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
	if s.got >= s.min {
		s.scheduled = true // want `scheduled is set when the tasks are sent but is not tested first`
		s.x.ScheduleTasks(s.all)
	}
}
