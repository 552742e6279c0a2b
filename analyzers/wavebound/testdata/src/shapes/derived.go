package shapes

type job struct {
	id      int
	running bool
}

type Farm struct {
	host        Host
	jobs        []*job
	maxParallel int
}

func (f *Farm) busy() (count int) {
	for _, j := range f.jobs {
		if j.running {
			count++
		}
	}
	return count
}

func (f *Farm) Start(j *job) {
	if f.busy() > f.maxParallel { // want `admits one more than f.maxParallel`
		return
	}
	j.running = true
	f.host.Submit([]int{j.id})
}

func (f *Farm) StartStrictly(j *job) {
	if f.busy() < f.maxParallel {
		j.running = true
		f.host.Submit([]int{j.id})
	}
}

func (f *Farm) StartOrUndo(j *job) {
	j.running = true
	if f.busy() > f.maxParallel {
		j.running = false
		return
	}
	f.host.Submit([]int{j.id})
}

type ids interface {
	CheckedAdd(int) bool
	Difference(ids) ids
	Len() int
	Iterate(func(int) bool)
}

type Stage struct {
	host              Host
	ready, out, back  ids
	maxTasks, maxWave int
}

func (s *Stage) Offer(id int) {
	if s.out.Difference(s.back).Len() <= s.maxTasks && s.out.CheckedAdd(id) { // want `admits one more than s.maxTasks`
		s.host.Submit([]int{id})
	}
}

func (s *Stage) OfferStrictly(id int) {
	if s.out.Difference(s.back).Len() < s.maxTasks && s.out.CheckedAdd(id) {
		s.host.Submit([]int{id})
	}
}

func (s *Stage) Wave() {
	var wave []int
	s.ready.Iterate(func(id int) bool {
		wave = append(wave, id)
		return len(wave) <= s.maxWave // want `admits one more than s.maxWave`
	})
	s.host.Submit(wave)
}

func (s *Stage) StrictWave() {
	var wave []int
	s.ready.Iterate(func(id int) bool {
		wave = append(wave, id)
		return len(wave) < s.maxWave
	})
	s.host.Submit(wave)
}

type Listener struct {
	clients    map[int]bool
	maxClients int
}

func (l *Listener) Serve(accept func() int, handle func(int)) {
	for {
		client := accept()
		if len(l.clients) > l.maxClients { // want `admits one more than l.maxClients`
			continue
		}
		l.clients[client] = true
		go handle(client)
	}
}

func Spread(items, each int, work func(int)) {
	workers := items / each
	if items%each != 0 {
		workers++
	}
	for worker := 0; worker < workers; worker++ {
		go work(worker)
	}
}
