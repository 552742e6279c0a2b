package shape

type Host interface {
	Schedule(id int)
}

type Snapshot struct{ pending []int }

func Load(h Host, s Snapshot) {
	for _, p := range s.pending {
		h.Schedule(p)
	}
}
