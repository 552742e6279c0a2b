// Package waves releases tasks a few at a time.
package waves

type Host interface {
	Launch(task int)
	ScheduleTasks(tasks []int)
}

type Config struct{ WaveSize int32 }

type Stage struct {
	host        Host
	config      Config
	waveSize    int
	next, total int
	done        []bool
	queue       []int
	lastInWave  int
}

func (s *Stage) ByIndex() {
	for i := 0; i <= s.waveSize; i++ { // want `i <= s.waveSize admits one more than s.waveSize allows`
		s.host.Launch(s.next)
		s.next++
	}
}

func (s *Stage) FromOne() {
	for i := 1; i <= s.waveSize; i++ {
		s.host.Launch(s.next)
		s.next++
	}
}

func (s *Stage) ByRange() {
	for i, task := range s.queue {
		if i > int(s.config.WaveSize) { // want `admits one more than s.config.WaveSize`
			break
		}
		s.host.Launch(task)
	}
}

func (s *Stage) StopsLate() {
	for i, task := range s.queue {
		s.host.Launch(task)
		if i == s.waveSize { // want `admits one more`
			return
		}
	}
}

func (s *Stage) StopsInTime() {
	for i, task := range s.queue {
		s.host.Launch(task)
		if i+1 == s.waveSize {
			return
		}
	}
}

func (s *Stage) SkipsDone() {
	picked := 0
	for task, done := range s.done {
		if done {
			continue
		}
		s.host.Launch(task)
		if picked++; s.waveSize < picked { // want `admits one more`
			break
		}
	}
}

func (s *Stage) CountsFirst() {
	picked := 0
	for task := range s.done {
		if picked++; picked > s.waveSize {
			break
		}
		s.host.Launch(task)
	}
}

func (s *Stage) ByLength() []int {
	var wave []int
	for s.next < s.total && len(wave) <= s.waveSize { // want `admits one more`
		wave = append(wave, s.next)
		s.next++
	}
	return wave
}

func (s *Stage) ByEnd(start int) {
	end := min(start+s.waveSize, s.total-1)
	for task := start; task <= end; task++ { // want `admits one more than s.waveSize`
		s.host.Launch(task)
	}
}

func (s *Stage) ByLast(start int) {
	last := start + s.waveSize - 1
	if last >= s.total {
		last = s.total - 1
	}
	for task := start; task <= last; task++ {
		s.host.Launch(task)
	}
}

func (s *Stage) ByCursor() {
	end := s.next + s.waveSize
	for ; s.next <= end && s.next < s.total; s.next++ { // want `admits one more`
		s.host.Launch(s.next)
	}
}

func (s *Stage) ByDistance() {
	for task := s.next; task < s.total && task-s.next <= s.waveSize; task++ { // want `admits one more`
		s.host.Launch(task)
	}
}

func (s *Stage) ByNumber(wave int) {
	first := wave * s.waveSize
	for task := first; task <= first+s.waveSize; task++ { // want `admits one more`
		s.host.Launch(task)
	}
}

func (s *Stage) FromUnknown(first int) {
	for i := first; i <= s.waveSize; i++ {
		s.host.Launch(i)
	}
}

func (s *Stage) ByBudget() {
	budget := s.waveSize
	for _, task := range s.queue {
		if budget < 0 { // want `admits one more than s.waveSize`
			return
		}
		s.host.Launch(task)
		budget--
	}
}

func (s *Stage) ByBudgetSpentFirst() {
	budget := s.waveSize
	for _, task := range s.queue {
		if budget--; budget < 0 {
			return
		}
		s.host.Launch(task)
	}
}

func (s *Stage) BySlice(start int) {
	end := start + s.waveSize
	s.host.ScheduleTasks(s.queue[start : end+1]) // want `admits one more than s.waveSize`
	s.host.ScheduleTasks(s.queue[start:end])
}

func Upto(host Host, tasks []int, limit int) {
	n := 0
	for _, task := range tasks {
		if n <= limit { // want `admits one more than limit`
			host.Launch(task)
			n++
		}
	}
}

func Priorities(host Host, max, maxPriority, maxAttempts int) {
	for p := 0; p <= max; p++ {
		host.Launch(p)
	}
	for p := 0; p <= maxPriority; p++ {
		host.Launch(p)
	}
	for n := 0; n <= maxAttempts; n++ {
		host.Launch(0)
	}
}

func Sizes(maxBatchSize int) (sizes []int) {
	for size := 0; size <= maxBatchSize; size++ {
		sizes = append(sizes, size)
	}
	return sizes
}

type Adjusted struct {
	host     Host
	maxTasks int
}

func NewAdjusted(host Host, n int) *Adjusted { return &Adjusted{host: host, maxTasks: n - 1} }

func (a *Adjusted) Release() {
	for i := 0; i <= a.maxTasks; i++ {
		a.host.Launch(i)
	}
}

func FirstFew(host Host, tasks []int, limit int) {
	for i := 0; i <= limit && i < len(tasks); i++ { // want `admits one more than limit`
		host.Launch(tasks[i])
	}
}

func Highest(host Host, maxWave, maxTask, limit int) {
	for wave := 0; wave <= maxWave; wave++ {
		host.Launch(wave)
	}
	for task := 0; task <= maxTask; task++ {
		host.Launch(task)
	}
	tries := 0
	for tries <= limit {
		host.Launch(0)
		tries++
	}
}

func Boundaries(n, workers int) (cuts []int) {
	for i := 0; i <= workers; i++ {
		cuts = append(cuts, i*n/workers)
	}
	return cuts
}

func Numbers(concurrency int, work func()) (numbers []int) {
	for i := 1; i <= concurrency+1; i++ {
		numbers = append(numbers, i)
	}
	go work()
	return numbers
}
