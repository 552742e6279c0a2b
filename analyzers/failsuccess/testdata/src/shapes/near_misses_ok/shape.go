package shape

import "log"

type H interface {
	ScheduleTasks([]int)
	Abort()
	Send(int) error
	Flush() error
}

type T struct {
	h                                         H
	done, total, failures, okCount, succeeded int
	rest                                      []int
	known                                     func(int) bool
}

func (t *T) Aborts(ok bool) {
	t.done++
	if !ok {
		t.h.Abort()
		return
	}
	if t.done == t.total {
		t.h.ScheduleTasks(t.rest)
	}
}

func (t *T) Blocks(ok bool) {
	t.done++
	if !ok {
		t.failures++
		return
	}
	if t.done == t.total && t.failures == 0 {
		t.h.ScheduleTasks(t.rest)
	}
}

func (t *T) Flushes(id int) {
	if t.h.Send(id) != nil {
		return
	}
	if err := t.h.Flush(); err != nil {
		log.Print(err)
	}
	t.okCount++
}

func (t *T) FirstTime(id int) {
	if ok := t.known(id); !ok {
		t.succeeded++
	}
}

type Succeeded struct{}
type Failed struct{}

func (t *T) Splits(e any) {
	switch e.(type) {
	case Succeeded, Failed:
		if _, good := e.(Succeeded); good {
			t.succeeded++
		}
	}
}
