package shape

import "sync"

type manager struct {
	mu   sync.Mutex
	seen map[int]bool
}

func New(ev <-chan int) *manager {
	m := new(manager)
	go m.consume(ev) // want `New starts a goroutine that reads seen before it sets that field`
	m.seen = map[int]bool{}
	return m
}

func (m *manager) consume(ev <-chan int) {
	for e := range ev {
		m.mu.Lock()
		m.seen[e] = true
		m.mu.Unlock()
	}
}
