// Package batch stands for a framework in another package.
package batch

type Host interface {
	Launch(id int)
	ScheduleTasks(ids []int)
	Run(id int) error
	Cleanup(id int) error
	SetPhase(id int, phase Phase)
	RecordSuccess()
	RecordFailure()
}

type Phase int

const (
	PhasePending Phase = iota
	PhaseRunning
	PhaseSucceeded
	PhaseFailed
	PhaseCancelled
)

type Pod struct {
	ID     int
	Status struct{ Phase Phase }
}

func (p *Pod) Ended() bool { return IsFinal(p.Status.Phase) }
func (p *Pod) Good() bool  { return p.Status.Phase == PhaseSucceeded }

func IsFinal(phase Phase) bool {
	switch phase {
	case PhaseSucceeded, PhaseFailed, PhaseCancelled:
		return true
	}
	return false
}

type Result struct {
	ID  int
	Err error
}

type Exit struct{ ID, ExitCode int }

type Set struct{ bits map[int]bool }

func (s *Set) Add(i int)              { s.bits[i] = true }
func (s *Set) IsSuperSet(t *Set) bool { return len(s.bits) >= len(t.bits) }

type Counter interface {
	Inc()
	WithLabelValues(...string) Counter
}

func (s *Set) Clone() *Set   { return &Set{s.bits} }
func (s *Set) Subtract(*Set) {}
func (s *Set) None() bool    { return len(s.bits) == 0 }
