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
	case Failed, Killed:
		t.failed++
	case Succeeded:
		t.succeeded++
	}
}
