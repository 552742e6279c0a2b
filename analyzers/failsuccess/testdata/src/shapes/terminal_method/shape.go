package shape

type St int

const (
	Pending St = iota
	Active
	Succeeded
	Failed
)

type Task struct {
	id int
	st St
}

func (t *Task) Done() bool { return t.st >= Succeeded }

type T struct{ succeeded map[int]bool }

func (x *T) Update(t *Task) {
	if t.Done() {
		x.succeeded[t.id] = true // want `a success is recorded \(succeeded\) even when t\.st is Failed`
	}
}
