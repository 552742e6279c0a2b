package shape

import (
	"container/heap"
	"sort"
	"sync"
)

type X interface{ Launch(int) }
type set map[int]bool

func (s set) add(i int) bool {
	if s[i] {
		return false
	}
	s[i] = true
	return true
}

type h struct{ sort.IntSlice }

func (x *h) Push(v any) { x.IntSlice = append(x.IntSlice, v.(int)) }
func (x *h) Pop() any {
	v := x.IntSlice[len(x.IntSlice)-1]
	x.IntSlice = x.IntSlice[:len(x.IntSlice)-1]
	return v
}

type M struct {
	x        X
	sent     set
	n, next  int
	pending  h
	waiting  []int
	m        sync.Map
	mask     uint64
	launched []bool
	backlog  chan int
}

func (m *M) A() {
	for i := range m.n {
		if m.sent.add(i) {
			m.x.Launch(i)
		}
	}
}

func (m *M) B() {
	for m.pending.Len() > 0 {
		m.x.Launch(heap.Pop(&m.pending).(int))
	}
}

func take(p *[]int) []int { v := *p; *p = nil; return v }
func (m *M) W(i int) {
	m.waiting = append(m.waiting, i)
	for _, v := range take(&m.waiting) {
		m.x.Launch(v)
	}
}

func (m *M) C() {
	for i := range m.n {
		if _, dup := m.m.LoadOrStore(i, true); !dup {
			m.x.Launch(i)
		}
	}
}

func (m *M) D() {
	for i := range m.n {
		if m.mask&(1<<i) == 0 {
			m.mask |= 1 << i
			m.x.Launch(i)
		}
	}
}

func (m *M) E() {
	for m.next < m.n {
		m.launched[m.next] = true
		m.x.Launch(m.next)
		m.next++
	}
}

func (m *M) F() {
	for v := range m.backlog {
		m.x.Launch(v)
	}
}
