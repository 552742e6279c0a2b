package shape

type Host interface {
	ScheduleTasks(ids []int)
}

type manager struct {
	h           Host
	count, size int
	rest        []int
}

func (m *manager) OnDone(id int, success bool) {
	m.count++ // want `the task is marked as finished \(count\) without a test of success`
	if m.count < m.size {
		return
	}
	m.count = 0
	m.h.ScheduleTasks(m.rest)
}
