package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h    Host
	sent map[string]map[int]bool
}

func (m *manager) On(k string, i int) {
	if m.sent[k][i] {
		return
	}
	inner := m.sent[k]
	inner[i] = true
	m.h.Schedule(i)
}
