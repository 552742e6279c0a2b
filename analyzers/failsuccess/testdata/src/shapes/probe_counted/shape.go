package shape

type T struct {
	passed, failed int
	probe          func(int) bool
}

func (t *T) Do(id int) {
	ok := t.probe(id)
	if !ok {
		t.failed++
	}
	t.passed++ // want `a success is recorded \(passed\) even when ok is a failure`
}
