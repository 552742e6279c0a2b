package shape

type Host interface {
	Submit(s string) error
}

type manager struct {
	done map[string]bool
	h    Host
}

func (m *manager) Run(n string) error {
	if m.done[n] {
		return nil
	}
	err := m.h.Submit(n)
	m.markSuccess(n) // want `a success is recorded \(markSuccess\) before err is tested`
	if err != nil {
		return err
	}
	return nil
}

func (m *manager) markSuccess(n string) { m.done[n] = true }
