package pool

type Pool struct{}

func (*Pool) Submit(id int)         {}
func (*Pool) Schedule() string      { return "@daily" }
func (*Pool) LaunchTime(id int) int { return id }

func Feed(h interface{ Enqueue(int) }) { h.Enqueue(0) }
