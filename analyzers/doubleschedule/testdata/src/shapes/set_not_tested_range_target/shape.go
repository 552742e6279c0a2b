package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h                    Host
	total, done, sources int
	scheduled            []bool
}

func (m *manager) SourceCompleted() { m.done++; m.release(m.total * m.done / m.sources) }

func (m *manager) release(upTo int) {
	for i := range upTo {
		m.scheduled[i] = true // want `scheduled is set for each task sent but the scan never tests it`
		m.h.Schedule(i)
	}
}
