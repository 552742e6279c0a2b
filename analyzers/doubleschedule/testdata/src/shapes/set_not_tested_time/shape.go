package shape

import "time"

type Host interface {
	Submit(s string) error
}

type J struct {
	name  string
	at    time.Time
	fired bool
}

type manager struct {
	h    Host
	jobs []*J
}

func (m *manager) Tick(now time.Time) {
	for _, j := range m.jobs {
		if j.at.Before(now) {
			m.h.Submit(j.name)
			j.fired = true // want `fired is set for each task sent but the scan never tests it`
		}
	}
}
