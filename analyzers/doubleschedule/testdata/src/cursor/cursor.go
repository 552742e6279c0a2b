package cursor

import "cluster"

type byValue struct {
	host cluster.Host
	sent int
	all  []int
}

func (b byValue) OnSlotFree() {
	if b.sent < len(b.all) {
		b.host.Launch(b.all[b.sent])
		b.sent++ // want `sent is advanced on a copy that is never stored`
	}
}

type byLoop struct {
	host        cluster.Host
	done, total int
}

func (b *byLoop) Release(n int) {
	for i := b.done; i < b.total && n > 0; i, n = i+1, n-1 { // want `done is advanced on a copy`
		b.host.Launch(i)
	}
}

type progress struct{ next, total int }

func (p progress) take() int {
	id := p.next
	p.next++ // want `next is advanced on a copy`
	return id
}

type byHelper struct {
	host     cluster.Host
	progress progress
}

func (b *byHelper) OnSlotFree() { b.host.Launch(b.progress.take()) }

type window struct{ pos, size int }

type byStructCopy struct {
	host   cluster.Host
	window window
}

func (b *byStructCopy) OnSlotFree() {
	w := b.window
	b.host.Launch(w.pos)
	w.pos += w.size // want `pos is advanced on a copy`
}

type neverMoved struct {
	host   cluster.Host
	ids    []int
	offset int
}

func (n *neverMoved) NextPage() {
	end := min(n.offset+10, len(n.ids))
	n.host.ScheduleTasks(n.ids[n.offset:end]) // want `offset picks the tasks but is never advanced`
}

type shadowed struct {
	host cluster.Host
	head int
}

func (s *shadowed) Initialize() { s.head = 1 }

func (s *shadowed) OnSlotFree() {
	head := s.head // want `head is advanced on a copy`
	s.host.Launch(head)
	head++
}

type right struct {
	host               cluster.Host
	next, total, first int
	pos                int
	window             window
	launched           map[int]bool
}

func newRight(first int) *right { return &right{first: first} }

func (r *right) StoresBack() {
	at := r.next
	defer func() { r.next = at }()
	for ; at < r.total; at++ {
		r.host.Launch(at)
	}
}

func (r *right) Probe() {
	for id := r.first; id < r.total; id++ {
		r.host.Launch(id)
	}
}

func (r *right) OnStarted() {
	for id := r.pos; id < r.total; id++ {
		r.host.Launch(id)
	}
}

type span struct{ cursor, end int }

func (s span) advanced(host cluster.Host) span {
	host.Launch(s.cursor)
	s.cursor++
	return s
}

type pointerInside struct {
	host  cluster.Host
	state *struct{ next int }
}

func (p pointerInside) OnSlotFree() {
	p.host.Launch(p.state.next)
	p.state.next++
}

type storesStruct struct {
	host cluster.Host
	at   struct{ head int }
}

func (s *storesStruct) OnSlotFree() {
	at := s.at
	s.host.Launch(at.head)
	at.head++
	s.at = at
}
