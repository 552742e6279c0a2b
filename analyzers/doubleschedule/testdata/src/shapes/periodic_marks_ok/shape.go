package shape

import "time"

type Host interface {
	Submit(s string) error
}

type J struct {
	name    string
	next    time.Time
	every   time.Duration
	started bool
}

type manager struct {
	h    Host
	jobs []*J
}

func (m *manager) Tick(now time.Time) {
	for _, j := range m.jobs {
		if now.After(j.next) {
			j.next = now.Add(j.every)
			j.started = true
			m.h.Submit(j.name)
		}
	}
}
