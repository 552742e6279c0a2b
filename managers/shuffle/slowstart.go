package shuffle

import (
	"math"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/internal/sources"
)

// progress is how far the scatter-gather sources have come.
type progress struct {
	fraction  float32 // of the source that is furthest behind
	hasTasks  bool
	remaining bool
}

func measureProgress(all []*sources.Source) progress {
	p := progress{fraction: 1}
	for _, source := range all {
		if source.Movement != managers.ScatterGather || source.Tasks == 0 {
			continue
		}
		p.fraction = min(p.fraction, float32(source.Done())/float32(source.Tasks))
		p.hasTasks = true
		p.remaining = p.remaining || source.Done() < source.Tasks
	}
	return p
}

// target returns how many of the tasks should be scheduled by now. Each step is
// in float32, as in Tez; float64 rounds some targets the other way.
func (s settings) target(p progress, tasks int) int {
	if !p.remaining || p.fraction >= s.maxFraction {
		return tasks
	}
	if p.fraction <= s.minFraction {
		return 0
	}
	share := (p.fraction - s.minFraction) / (s.maxFraction - s.minFraction)
	return min(int(math.Ceil(float64(share*float32(tasks)))), tasks)
}
