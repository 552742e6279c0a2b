package shape

type manager struct{ succeeded, failed int }

func (m *manager) Do(f func() error) (err error) {
	defer func() {
		if err != nil {
			m.failed++
			return
		}
		m.succeeded++
	}()
	err = f()
	return err
}
