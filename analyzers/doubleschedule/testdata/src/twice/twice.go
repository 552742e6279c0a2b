package twice

import (
	"log"
	"time"

	"cluster"
)

type task struct {
	id, priority int
	name         string
	local        bool
	cancelled    bool
}

type router struct {
	host, spare cluster.Host
	sent        map[int]bool
}

func (r *router) missingContinue(tasks []*task) {
	for _, t := range tasks {
		if t.local {
			r.host.Launch(t.id)
			log.Printf("launched %s", t.name)
		}
		if t.cancelled {
			continue
		}
		r.host.Launch(t.id) // want `t.id is scheduled twice on one path`
	}
}

func (r *router) fallsThrough(t task) {
	switch t.priority {
	case 0:
		cluster.Rush(r.host, t.id)
		fallthrough
	case 1:
		r.host.Launch(t.id) // want `t.id is scheduled twice`
	}
}

func (r *router) afterSuccess(name string) error {
	if err := r.host.Submit(name); err != nil {
		return err
	}
	return r.host.Submit(name) // want `name is scheduled twice`
}

func (r *router) nowAndInBatch(tasks []task) {
	var rest []int
	for _, t := range tasks {
		if t.priority > 5 {
			r.host.ScheduleTasks([]int{t.id})
		}
		rest = append(rest, t.id) // want `t.id is scheduled twice`
	}
	r.host.ScheduleTasks(rest)
}

func (r *router) inGoroutine(id int, rush bool) {
	if rush {
		go r.host.Launch(id)
	}
	r.host.Launch(id) // want `id is scheduled twice`
}

func (r *router) start(t *task) error {
	if t == nil {
		return nil
	}
	r.sent[t.id] = true
	return r.host.Submit(t.name)
}

func (r *router) helperSendsToo(t *task) error {
	if err := r.start(t); err != nil {
		return err
	}
	return r.host.Submit(t.name) // want `t.name is scheduled twice`
}

func (r *router) retries(name string) {
	if err := r.host.Submit(name); err != nil {
		r.host.Submit(name)
	}
}

func (r *router) triesFirst(name string) {
	if !r.host.TrySubmit(name) {
		r.host.Submit(name)
	}
}

func (r *router) retryLoop(name string) {
	err := r.host.Submit(name)
	for i := 0; i < 3 && err != nil; i++ {
		err = r.host.Submit(name)
	}
}

func (r *router) replicates(id int) {
	r.host.Launch(id)
	r.spare.Launch(id)
}

func (r *router) exclusive(t task) {
	urgent := t.priority > 5
	if urgent {
		r.host.Launch(t.id)
	}
	if t.priority <= 5 {
		r.host.Launch(t.id)
	}
}

func (r *router) flagged(t task) {
	done := false
	if t.local {
		r.host.Launch(t.id)
		done = true
	}
	if !done {
		r.host.Launch(t.id)
	}
}

func (r *router) once(id int) {
	if !r.sent[id] {
		r.sent[id] = true
		r.host.Launch(id)
	}
}

func (r *router) guardedHelper(t task) {
	if t.local {
		r.once(t.id)
	}
	r.once(t.id)
}

func (r *router) nextOne(id int, t *task) {
	r.host.Launch(id)
	id++
	r.host.Launch(id)
	r.host.Launch(t.id)
	t.id++
	r.host.Launch(t.id)
}

func (r *router) restarts(id int) {
	r.host.Launch(id)
	r.host.Cancel(id)
	r.host.Launch(id)
}

func (r *router) periodic(id int, ticks <-chan time.Time) {
	r.host.Launch(id)
	for range ticks {
		r.host.Launch(id)
	}
}

func (r *router) periodicSelect(id int, ticks <-chan time.Time) {
	r.host.Launch(id)
	for {
		select {
		case <-ticks:
			r.host.Launch(id)
		}
	}
}

func (r *router) eachBranch(tasks []task) {
	for _, t := range tasks {
		if t.local {
			r.host.Launch(t.id)
			continue
		}
		r.host.Launch(t.id)
	}
}
