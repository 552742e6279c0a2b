package shape

import (
	"slices"
	"sort"
)

type Host interface {
	Schedule(id int)
}

type batcher struct {
	h       Host
	waiting []int
}

func (b *batcher) Add(i int) { b.waiting = append(b.waiting, i) }

func (b *batcher) Flush() {
	sort.Ints(b.waiting)
	slices.Sort(b.waiting)
	for i := 0; i < len(b.waiting); i++ {
		b.h.Schedule(b.waiting[i]) // want `the tasks in waiting are scheduled but never taken off it`
	}
}
