package shape

type Host interface {
	ScheduleTasks(ids []int)
}

type batcher struct {
	h       Host
	pending []int
}

func (b *batcher) Tick() { b.h.ScheduleTasks(b.pending); *b = batcher{h: b.h} }
