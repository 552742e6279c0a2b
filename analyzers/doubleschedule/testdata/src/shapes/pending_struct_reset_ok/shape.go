package shape

type Host interface {
	Schedule(id int)
}

type Q struct{ pending []int }

type batcher struct {
	h Host
	q Q
}

func (b *batcher) Add(i int) { b.q.pending = append(b.q.pending, i) }

func (b *batcher) Tick() {
	for _, p := range b.q.pending {
		b.h.Schedule(p)
	}
	b.q = Q{}
}
