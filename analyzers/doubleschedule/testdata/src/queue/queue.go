package queue

import (
	"container/list"
	"maps"
	"slices"

	"cluster"
)

type whole struct {
	host    cluster.Host
	backlog []int
}

func (w *whole) Add(id int) { w.backlog = append(w.backlog, id) }
func (w *whole) Close()     { w.backlog = nil }

func (w *whole) Flush() error {
	if len(w.backlog) == 0 {
		return nil
	}
	return w.host.ScheduleTasks(w.backlog) // want `the tasks in backlog are scheduled but never taken off it`
}

type keyed struct {
	host            cluster.Host
	waiting         map[string]int
	running, allows int
}

func (k *keyed) Park(name string, weight int) { k.waiting[name] = weight }

func (k *keyed) OnCapacity() {
	for name := range k.waiting { // want `the tasks in waiting`
		if k.running >= k.allows {
			break
		}
		k.running++
		k.host.Submit(name)
	}
}

type peeks struct {
	host  cluster.Host
	queue []int
}

func (p *peeks) OnExit() {
	q := p.queue // want `the tasks in queue`
	if len(q) > 0 {
		p.host.Launch(q[0])
		q = q[1:]
	}
}

type snapshot struct {
	host        cluster.Host
	pendingJobs map[string]bool
}

func (s *snapshot) take() []string { return slices.Sorted(maps.Keys(s.pendingJobs)) } // want `the tasks in pendingJobs`

func (s *snapshot) Reconcile() {
	for _, name := range s.take() {
		s.host.Submit(name)
	}
}

type onCopy struct {
	host    cluster.Host
	pending []int
}

func (o onCopy) Flush() {
	o.host.ScheduleTasks(o.pending) // want `the tasks in pending`
	o.pending = nil
}

type linked struct {
	host    cluster.Host
	pending *list.List
}

func (l *linked) Add(id int) { l.pending.PushBack(id) }

func (l *linked) OnTick() {
	for e := l.pending.Front(); e != nil; e = e.Next() { // want `the tasks in pending`
		l.host.Launch(e.Value.(int))
	}
}

type fieldBatch struct {
	host cluster.Host
	ids  []int
}

func (f *fieldBatch) Add(id int) {
	f.ids = append(f.ids, id)
	if len(f.ids) >= 8 {
		f.flush()
	}
}

func (f *fieldBatch) flush() { f.host.ScheduleTasks(f.ids) } // want `the tasks in ids`

type startOnly struct {
	host    cluster.Host
	pending []int
	started bool
}

func (s *startOnly) Add(id int) {
	if s.started {
		s.host.Launch(id)
		return
	}
	s.pending = append(s.pending, id)
}

func (s *startOnly) OnStarted() {
	s.started = true
	s.flush()
}

func (s *startOnly) flush() { s.host.ScheduleTasks(s.pending) }

type swaps struct {
	host    cluster.Host
	pending []int
}

func (s *swaps) take() []int {
	taken := s.pending
	s.pending = nil
	return taken
}

func (s *swaps) OnTick() { s.host.ScheduleTasks(s.take()) }

type indexed struct {
	host    cluster.Host
	backlog []int
	sent    int
}

func (x *indexed) OnTick() {
	for _, id := range x.backlog[x.sent:] {
		x.host.Launch(id)
	}
	x.sent = len(x.backlog)
}

type marked struct {
	host    cluster.Host
	waiting []int
	out     map[int]bool
}

func (m *marked) OnTick() {
	for _, id := range m.waiting {
		if !m.out[id] {
			m.out[id] = true
			m.host.Launch(id)
		}
	}
}

type acked struct {
	host    cluster.Host
	pending map[int]bool
}

func (a *acked) OnAck(id int) { delete(a.pending, id) }

func (a *acked) OnTick() {
	for id := range a.pending {
		a.host.Launch(id)
	}
}

type byParent struct {
	host    cluster.Host
	waiting map[int][]int
}

func (b *byParent) OnSucceeded(parent int) { b.host.ScheduleTasks(b.waiting[parent]) }

type standing struct {
	host   cluster.Host
	probes []int
}

func (s *standing) Register(id int) { s.probes = append(s.probes, id) }
func (s *standing) OnTick()         { s.host.ScheduleTasks(s.probes) }

type dedupes struct {
	host    cluster.Host
	pending []int
}

func (d *dedupes) OnTick() {
	for _, id := range d.pending {
		cluster.LaunchUnlessRunning(d.host, id)
	}
}

type popsList struct {
	host  cluster.Host
	queue *list.List
}

func (p *popsList) OnTick() {
	if e := p.queue.Front(); e != nil {
		p.queue.Remove(e)
		p.host.Launch(e.Value.(int))
	}
}

type byDependency struct {
	host    cluster.Host
	waiting map[int]int
	done    map[int]bool
}

func (b *byDependency) OnDone(id int) {
	b.done[id] = true
	for task, parent := range b.waiting { // want `the tasks in waiting`
		if b.done[parent] {
			b.host.Launch(task)
		}
	}
}

type pausable struct {
	host    cluster.Host
	backlog []int
	paused  bool
}

func (p *pausable) Resume(paused bool) {
	p.paused = paused
	if !p.paused {
		p.host.ScheduleTasks(p.backlog) // want `the tasks in backlog`
	}
}
