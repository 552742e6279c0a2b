package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h         Host
	tasks     []int
	scheduled map[int]bool
}

func (m *manager) OnTick() {
	for _, t := range m.tasks[len(m.scheduled):] {
		m.scheduled[t] = true
		m.h.Schedule(t)
	}
}
