package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h                Host
	finished, failed int
}

func (m *manager) On(id int, err error) {
	m.finished++
	if err != nil {
		m.failed++
		m.h.Schedule(id)
	}
}

func (m *manager) Healthy() bool {
	if m.finished == 0 {
		return true
	}
	return m.failed*2 < m.finished
}
