package shape

type Host interface {
	Schedule(id int)
}

type batcher struct {
	h Host
	q []int
}

func (b *batcher) Two() { b.h.Schedule(b.q[0]); b.pop(); b.h.Schedule(b.q[0]) }

func (b *batcher) pop() { b.q = b.q[1:] }
