package shape

type Host interface {
	ScheduleTasks(ids []int)
}

type manager struct {
	h    Host
	wave map[int]bool
	rest []int
}

func (m *manager) OnDone(id int, err error) {
	delete(m.wave, id) // want `the task is marked as finished \(wave\) without a test of err`
	if len(m.wave) == 0 {
		m.h.ScheduleTasks(m.rest)
	}
}
