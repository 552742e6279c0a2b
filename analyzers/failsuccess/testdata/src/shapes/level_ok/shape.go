package shape

type S int

const (
	Succeeded S = iota
	Failed
)

type R struct{ S S }

func Grade(r *R, good bool, failLevel S) {
	if !good {
		r.S = failLevel
		return
	}
	r.S = Succeeded
}
