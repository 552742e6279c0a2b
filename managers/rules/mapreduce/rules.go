package mapreduce

import (
	"maps"

	"github.com/fsmaudit/fsmaudit/managers/rules"
)

var schedulerRules = []rules.Rule[*scheduler]{
	{
		Name: "preempt a reduce",
		When: func(s *scheduler) bool { return s.reduceInTheWay() != nil },
		Then: func(s *scheduler) { s.reduceInTheWay().cancel() },
	},
}

var mapSetRules = []rules.Rule[*scheduler]{
	{
		Name: "mark a straggler",
		When: func(s *scheduler) bool { return s.findAttempt(isUnmarkedStraggler) != nil },
		Then: func(s *scheduler) { s.findAttempt(isUnmarkedStraggler).wantsBackup = true },
	},
	{
		Name: "start a backup",
		When: func(s *scheduler) bool { return s.findAttempt(s.canBackUp) != nil },
		Then: func(s *scheduler) {
			straggler := s.findAttempt(s.canBackUp)
			straggler.backedUp = true
			straggler.mapTask.launch()
		},
	},
}

var mapTaskRules = []rules.Rule[*mapTask]{
	{
		Name: "launch a map",
		When: func(m *mapTask) bool { return m.waiting() && m.freeServer(m) != nil },
		Then: (*mapTask).launch,
	},
	{
		Name: "drop a failed map attempt",
		When: func(m *mapTask) bool { return m.findOwn(hasFailed) != nil },
		Then: func(m *mapTask) {
			failed := m.findOwn(hasFailed)
			m.forget(failed)
			m.countFailure(failed, &m.failures)
		},
	},
	{
		Name: "record map output",
		When: func(m *mapTask) bool { return m.output == nil && m.findOwn(hasSucceeded) != nil },
		Then: func(m *mapTask) {
			m.setOutput(m.findOwn(hasSucceeded))
			m.forget(m.output)
			m.published = append(m.published, location{m.index, m.output.server})
		},
	},
	{
		Name: "cancel rivals",
		When: func(m *mapTask) bool { return m.output != nil && len(m.attempts) > 0 },
		Then: func(m *mapTask) {
			for _, rival := range m.attempts {
				rival.cancel()
			}
			m.attempts = nil
		},
	},
	{
		Name: "clear lost output",
		When: func(m *mapTask) bool { return m.output != nil && m.output.server.dead },
		Then: func(m *mapTask) { m.setOutput(nil) },
	},
}

var reduceTaskRules = []rules.Rule[*reduceTask]{
	{
		Name: "launch a reduce",
		When: func(r *reduceTask) bool { return r.attempt == nil && r.serverForReduce() != nil },
		Then: (*reduceTask).launch,
	},
	{
		Name: "send map locations",
		When: func(r *reduceTask) bool { return r.attempt != nil && !r.attempt.ended && r.sent < len(r.published) },
		Then: func(r *reduceTask) {
			r.inbox.deliver(r.published[r.sent:])
			r.sent = len(r.published)
		},
	},
	{
		Name: "reset a failed reduce",
		When: func(r *reduceTask) bool { return r.attempt != nil && hasFailed(r.attempt) },
		Then: func(r *reduceTask) {
			r.countFailure(r.attempt, &r.failures)
			r.attempt, r.sent = nil, 0
		},
	},
	{
		Name: "finish a reduce",
		When: func(r *reduceTask) bool { return r.attempt != nil && hasSucceeded(r.attempt) },
		Then: func(r *reduceTask) {
			maps.Copy(r.result.Output, r.attempt.reduced)
			r.done = true
			r.reducesLeft--
		},
	},
}

// The goals.

func (s *scheduler) jobDone() bool { return s.reducesLeft == 0 }

func (m *mapTask) outputSafe() bool {
	return m.jobDone() || m.output != nil && !m.output.server.dead && len(m.attempts) == 0
}

func (r *reduceTask) outputRecorded() bool { return r.done }
