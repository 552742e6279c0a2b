package shape

type Host interface {
	Launch(id int) error
}

type manager struct {
	a, b              Host
	succeeded, failed int
}

func (m *manager) Do(id int) {
	if err := m.a.Launch(id); err != nil {
		if m.b.Launch(id) != nil {
			m.failed++
			return
		}
	}
	m.succeeded++
}
