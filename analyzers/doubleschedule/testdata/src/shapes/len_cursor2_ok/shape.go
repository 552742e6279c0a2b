package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h         Host
	n         int
	scheduled []int
}

func (m *manager) OnTick() {
	for range 2 {
		id := len(m.scheduled)
		m.scheduled = append(m.scheduled, id)
		m.h.Schedule(id)
	}
}
