package illtyped

import "example.com/missing"

type manager struct {
	pool    missing.Pool
	pending []missing.Job
	sent    map[string]bool
}

func (m *manager) OnTick() {
	for _, job := range m.pending { // want `the tasks in pending`
		m.pool.Submit(job)
	}
}

func (m *manager) Offer(name string) {
	if !m.sent[name] {
		missing.Find(m).sent[name] = true
		m.pool.Submit(name, undefined)
	}
}
