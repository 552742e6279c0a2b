package shape

type Host interface {
	Schedule(id int)
}

type S int

const (
	Pending S = iota
	Finished
)

type T struct {
	id int
	st S
}

type manager struct{ h Host }

func (m *manager) On(t *T, ok bool) {
	if !ok {
		m.h.Schedule(t.id)
	}
	t.st = Finished // want `the task is marked as finished \(Finished\) although it is being retried`
}
