package shape

type Host interface {
	Launch(id int) error
}

type Task struct {
	ID       int
	Launched bool
}

type manager struct {
	h     Host
	tasks []*Task
}

func (m *manager) Add(id int) { m.tasks = append(m.tasks, &Task{ID: id}) }

func (m *manager) Tick() {
	for _, t := range m.tasks {
		if !t.Launched { // want `Launched is tested before scheduling but never set`
			m.h.Launch(t.ID)
		}
	}
}
