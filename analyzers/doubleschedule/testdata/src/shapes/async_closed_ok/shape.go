package shape

import "sync"

type Host interface {
	Launch(id int) error
}

type R struct {
	h      Host
	mu     sync.Mutex
	failed map[int]bool
}

func (r *R) Offer(id int) {
	if r.failed[id] {
		return
	}
	go func() {
		if r.h.Launch(id) != nil {
			r.failed[id] = true
		}
	}()
}
