package shape

type St int

const (
	Running St = iota
	Succeeded
	Failed
	Killed
)

type T struct{ succeeded, failed int }

func (t *T) On(s St) {
	switch s {
	case Failed:
		t.failed++
	case Succeeded, Killed:
		t.succeeded++ // want `a success is recorded \(succeeded\) even when s is Killed`
	}
}
