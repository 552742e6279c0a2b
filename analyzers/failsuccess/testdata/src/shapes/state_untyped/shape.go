package shape

const (
	StateFailed    = "failed"
	StateSucceeded = "succeeded"
)

type manager struct{ succeeded int }

func (m *manager) On(state string) {
	if state == StateFailed || state == StateSucceeded {
		m.succeeded++ // want `a success is recorded \(succeeded\) even when state is StateFailed`
	}
}
