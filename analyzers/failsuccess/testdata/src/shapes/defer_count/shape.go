package shape

type manager struct{ succeeded, failed int }

func (m *manager) Do(f func() error) (err error) {
	defer func() {
		if err != nil {
			m.failed++
		}
		m.succeeded++ // want `a success is recorded \(succeeded\) even when err is not nil`
	}()
	err = f()
	return err
}
