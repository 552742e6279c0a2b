package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h      Host
	active map[string]int
	q      map[string][]int
}

func (m *manager) OnExit(k string, err error) {
	m.active[k]--
	for key, q := range m.q {
		if m.active[key] == 0 && len(q) > 0 {
			m.active[key]++
			m.h.Schedule(q[0])
			m.q[key] = q[1:]
		}
	}
}
