package shape

import "sync"

type Host interface {
	Schedule(id int)
}

type batcher struct {
	mu      sync.Mutex
	h       Host
	backlog []int
}

func (b *batcher) Add(i int) { b.backlog = append(b.backlog, i) }

func (b *batcher) Flush() {
	b.mu.Lock()
	work := make([]int, len(b.backlog))
	copy(work, b.backlog) // want `the tasks in backlog are scheduled but never taken off it`
	b.mu.Unlock()
	for _, w := range work {
		b.h.Schedule(w)
	}
}
