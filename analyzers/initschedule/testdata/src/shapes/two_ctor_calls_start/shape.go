package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h Host
	q chan int
}

func New() *manager { m := &manager{}; go m.Run(); return m } // want `New launches Run, and Start launches it again`

func (m *manager) Start() { go m.Run() }

func (m *manager) Run() {
	for id := range m.q {
		m.h.Schedule(id)
	}
}
