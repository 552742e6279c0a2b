package mapreduce

import "slices"

// mayUse reports whether a server is alive and runs no attempt of the task.
func (m *mapTask) mayUse(candidate *server) bool {
	return !candidate.dead && m.findOwn(func(a *attempt) bool { return a.server == candidate }) == nil
}

func (s *scheduler) hasRoom(candidate *server) bool {
	return !candidate.dead && len(candidate.running) < s.cluster.Slots
}

// freeServer returns the least busy server with room for a map task, or nil.
func (s *scheduler) freeServer(m *mapTask) *server {
	var best *server
	for _, candidate := range s.servers {
		if s.hasRoom(candidate) && m.mayUse(candidate) && (best == nil || len(candidate.running) < len(best.running)) {
			best = candidate
		}
	}
	return best
}

// mapsInNeed returns the map tasks that want a backup, and one that wants a first attempt.
func (s *scheduler) mapsInNeed() []*mapTask {
	var needy []*mapTask
	if position := slices.IndexFunc(s.outputless, (*mapTask).waiting); position >= 0 {
		needy = append(needy, s.outputless[position])
	}
	for _, server := range s.servers {
		for _, a := range server.running {
			if a.needsBackup() {
				needy = append(needy, a.mapTask)
			}
		}
	}
	return needy
}

// serverForReduce returns a server with a slot that no map task needs, or nil.
func (s *scheduler) serverForReduce() *server {
	for _, candidate := range s.servers {
		wanted := func(m *mapTask) bool { return m.mayUse(candidate) }
		if s.hasRoom(candidate) && !slices.ContainsFunc(s.mapsInNeed(), wanted) {
			return candidate
		}
	}
	return nil
}

// reduceInTheWay returns a reduce attempt to preempt, if a map task needs a slot
// and reduces, which wait for it, hold all that stragglers do not.
func (s *scheduler) reduceInTheWay() *attempt {
	for _, m := range s.mapsInNeed() {
		if victim := s.victimFor(m); victim != nil {
			return victim
		}
	}
	return nil
}

func (s *scheduler) victimFor(m *mapTask) *attempt {
	var victim *attempt
	for _, server := range s.servers {
		if !m.mayUse(server) {
			continue
		}
		if s.hasRoom(server) {
			return nil
		}
		for _, a := range server.running {
			if willFreeSlot := a.cancelled || !a.Reduce && !a.overdue; willFreeSlot {
				return nil
			}
			if a.Reduce {
				victim = a
			}
		}
	}
	return victim
}
