package shape

type Host interface {
	Schedule(id int)
}

type batcher struct {
	h       Host
	backlog []int
}

func (b *batcher) Start() {
	i := 0
	for i < len(b.backlog) {
		b.h.Schedule(b.backlog[i])
		i++
	}
}
