package shape

import "container/heap"

type Host interface {
	Schedule(id int)
}

type Q []int

func (q Q) Len() int { return len(q) }

func (q Q) Less(i, j int) bool { return q[i] < q[j] }

func (q Q) Swap(i, j int) {}

func (q *Q) Push(x any) {}

func (q *Q) Pop() any { *q = (*q)[1:]; return 0 }

type batcher struct {
	h       Host
	pending Q
}

func (b *batcher) Tick() {
	for len(b.pending) > 0 {
		b.h.Schedule(b.pending[0])
		heap.Pop(&b.pending)
	}
}
