package shape

type Host interface {
	Schedule(id int)
}

type manager struct {
	h  Host
	in <-chan int
}

func New(h Host, in <-chan int) *manager { m := &manager{in: in}; m.Start(); m.h = h; return m } // want `New starts a goroutine that reads h before it sets that field`

func (m *manager) Start() { go m.run() }

func (m *manager) run() {
	for {
		select {
		case id := <-m.in:
			m.h.Schedule(id)
		}
	}
}
