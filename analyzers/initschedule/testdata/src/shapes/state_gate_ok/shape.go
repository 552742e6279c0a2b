package shape

type Host interface {
	Schedule(id int)
}

type St int

const (
	New St = iota
	Inited
	Go
)

type manager struct {
	h  Host
	st St
}

func (m *manager) Initialize() { m.st = Inited; m.try() }

func (m *manager) try() {
	if m.st != Go {
		return
	}
	m.h.Schedule(1)
}

func (m *manager) Start() { m.st = Go; m.try() }
