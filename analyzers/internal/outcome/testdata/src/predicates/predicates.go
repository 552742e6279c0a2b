package predicates

type State int

const (
	Running State = iota
	Succeeded
	Failed
)

func (s State) Terminal() bool { return s > Running }   // want Terminal:"^true for 2, 1$"
func (s State) Live() bool     { return !s.Terminal() } // want Live:"^true for 0$"

type Job struct {
	State State
	Err   error
	Size  int
}

func Broke(j *Job) bool { // want Broke:"^true for 2$"
	switch j.State {
	case Failed:
		return true
	}
	return false
}

func (j Job) Clean() bool { return j.Err == nil } // want Clean:"^true for nil$"

func (j Job) Large() bool { return j.Size > 9 }

func (s State) Loops() bool { return s.Loops() } // want Loops:"^true for $"
