package shape

type Event struct{ Err error }

type manager struct{ succeeded bool }

func (m *manager) Callbacks() func(*Event) { return func(e *Event) { m.succeeded = true } }
