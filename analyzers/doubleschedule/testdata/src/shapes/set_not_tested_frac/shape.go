package shape

type Host interface {
	ScheduleTasks(ids []int)
}

type manager struct {
	h                    Host
	total, done, sources int
	scheduled            []bool
}

func (m *manager) OnSourceCompleted() {
	m.done++
	target := m.total * m.done / m.sources
	var ids []int
	for i := 0; i < target; i++ {
		m.scheduled[i] = true // want `scheduled is set for each task sent but the scan never tests it`
		ids = append(ids, i)
	}
	m.h.ScheduleTasks(ids)
}
