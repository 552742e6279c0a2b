package shape

type Host interface {
	Schedule(id int)
}

type batcher struct {
	hs []Host
	i  int
}

func (b *batcher) Do(id int) { b.hs[b.i].Schedule(id); b.i++; b.hs[b.i].Schedule(id) }
