package shape

import "log"

type N interface{ Notify(int) error }

type manager struct {
	n                 N
	succeeded, failed int
}

func (m *manager) On(id int, ok bool) {
	if !ok {
		m.failed++
		return
	}
	if err := m.n.Notify(id); err != nil {
		log.Print(err)
	}
	m.succeeded++
}
