// Package cluster stands for a scheduler and a set type that live in another package.
package cluster

type Pool struct{ jobs chan func() }

func (p *Pool) Submit(job func()) { p.jobs <- job }

type Host interface {
	Launch(id int)
	ScheduleTasks(ids []int) error
	Submit(name string) error
	TrySubmit(name string) bool
	IsRunning(id int) bool
	Cancel(id int)
}

type BitSet struct{ words []uint64 }

func NewBitSet(n uint) *BitSet         { return &BitSet{make([]uint64, n/64+1)} }
func (b *BitSet) Test(i uint) bool     { return b.words[i/64]&(1<<(i%64)) != 0 }
func (b *BitSet) Set(i uint) *BitSet   { b.words[i/64] |= 1 << (i % 64); return b }
func (b *BitSet) Clear(i uint)         { b.words[i/64] &^= 1 << (i % 64) }
func (b *BitSet) Clone() *BitSet       { return &BitSet{append([]uint64(nil), b.words...)} }
func (b *BitSet) Absorb(other *BitSet) { b.words = other.words }

func Rush(h Host, id int) { h.Launch(id) }

func LaunchUnlessRunning(h Host, id int) {
	if !h.IsRunning(id) {
		h.Launch(id)
	}
}
