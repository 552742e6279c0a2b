package ignored

import "batch"

type slots struct {
	host                   batch.Host
	running, limit         int
	next, completed, total int
}

func (s *slots) OnTaskDone(id int, ok bool) {
	s.running--
	s.completed++
	for s.running < s.limit && s.next-s.completed <= s.limit && s.next < s.total {
		s.running++
		s.host.Launch(s.next)
		s.next++
	}
}

type serial struct {
	host   batch.Host
	active int
	queue  []int
}

func (s *serial) OnExit(err error) {
	if s.active--; s.active == 0 && len(s.queue) > 0 {
		s.active++
		s.host.Launch(s.queue[0])
		s.queue = s.queue[1:]
	}
}

type carriesOn struct {
	host           batch.Host
	finished, size int
	failures       []error
	rest           []int
}

func (c *carriesOn) OnTaskDone(err error) {
	c.finished++
	if err != nil {
		c.failures = append(c.failures, err)
	}
	if c.finished == c.size {
		c.host.ScheduleTasks(c.rest)
	}
}

type stores struct {
	succeeded map[int]bool
	successes int
}

func (s *stores) OnDone(id int, ok bool) { s.succeeded[id] = ok }

func (s *stores) OnSuccess(r batch.Result) { s.successes++ }

func (s *stores) OnEither(ok bool, err error) {
	if err == nil {
		s.successes++
	}
}

func (s *stores) OnResult(r batch.Result) {
	if r.Err == nil {
		s.count(r)
	}
}

func (s *stores) count(r batch.Result) { s.successes++ }

func (s *stores) OnWrapped(err error) {
	must(err)
	s.successes++
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (s *stores) OnSpeculative(id int, speculative, allowFailure bool) { s.successes++ }

func (s *stores) OnPartial(written int, err error) { s.successes += written }
