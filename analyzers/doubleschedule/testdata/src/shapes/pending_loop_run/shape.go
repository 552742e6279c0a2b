package shape

import (
	"context"
	"time"
)

type Host interface {
	Schedule(id int)
}

type batcher struct {
	h  Host
	in chan int
}

func (b *batcher) Run(ctx context.Context, t <-chan time.Time) {
	var pending []int
	for {
		select {
		case id := <-b.in:
			pending = append(pending, id)
		case <-t:
			for _, id := range pending {
				b.h.Schedule(id) // want `pending is not reset after it is sent`
			}
		case <-ctx.Done():
			return
		}
	}
}
