// Package copies makes copies that share their storage, and some that do not.
package copies

import (
	"math/big"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"
	"github.com/holiman/uint256"
)

func Double(x *big.Int) *big.Int {
	twice := *x
	twice.Lsh(&twice, 1) // want `twice is a shallow copy`
	return &twice
}

func Negated(x *big.Int) *big.Int {
	negated := *x
	return negated.Neg(&negated)
}

func DoubleWord(x *uint256.Int) *uint256.Int {
	twice := *x
	return twice.Add(&twice, x)
}

type Plan struct {
	placed *bitset.BitSet
	rows   roaring.Bitmap
	cost   *big.Int
	steps  int
}

func (p *Plan) Try(slot uint, run func(*bitset.BitSet)) {
	trial := *p.placed
	trial.Set(slot) // want `trial is a shallow copy`
	run(&trial)
}

func (p *Plan) TryClone(slot uint, run func(*bitset.BitSet)) {
	trial := *p.placed.Clone()
	trial.Set(slot)
	run(&trial)
}

func (p *Plan) TryByNew(slot uint) *bitset.BitSet {
	trial := new(bitset.BitSet)
	*trial = *p.placed
	return trial.Set(slot) // want `trial is a shallow copy`
}

func (p *Plan) Send(skip *roaring.Bitmap, send func([]uint32)) {
	rows := p.rows
	rows.AndNot(skip) // want `rows is a shallow copy`
	send(rows.ToArray())
}

func (p *Plan) Skip(skip *roaring.Bitmap) {
	rows := &p.rows
	rows.AndNot(skip)
	(*p.placed).Set(1)
}

func (p *Plan) Grow(row uint32) {
	rows := p.rows
	rows.Add(row)
	p.rows = rows
}

func (p *Plan) snapshot() *bitset.BitSet {
	copied := *p.placed
	return &copied
}

func (p *Plan) Extend(slot uint) *bitset.BitSet {
	extended := p.snapshot()
	extended.Set(slot) // want `extended is a shallow copy`
	return extended
}

func (p *Plan) With(slot uint) *Plan {
	next := *p
	next.steps++
	next.placed.Set(slot) // want `next.placed is a shallow copy`
	return &next
}

func (p *Plan) clone() *Plan {
	copied := *p
	copied.placed = p.placed.Clone()
	return &copied
}

func (p *Plan) WithClone(slot uint, price *big.Int) *Plan {
	next := p.clone()
	next.placed.Set(slot)
	next.cost.Add(next.cost, price) // want `next.cost is a shallow copy`
	return next
}

func (p *Plan) detach() { p.placed = p.placed.Clone() }

func (p *Plan) WithDetached(slot uint) *Plan {
	next := *p
	next.detach()
	next.placed.Set(slot)
	return &next
}

func Changed(slot uint) bool {
	before := bitset.New(8)
	after := *before
	after.Set(slot) // want `after is a shallow copy`
	return !after.Equal(before)
}

func Moved(slot uint) bitset.BitSet {
	made := bitset.New(8)
	moved := *made
	moved.Set(slot)
	return moved
}

func (p *Plan) Mark(slot uint) bool {
	before := *p.placed
	p.placed.Set(slot) // want `before is a shallow copy of p.placed`
	return !p.placed.Equal(&before)
}

type History struct {
	now, saved bitset.BitSet
	live       *bitset.BitSet
}

func (h *History) Mark(i uint) { h.live.Set(i) }

func (h *History) Save() {
	h.saved = *h.live // want `History.saved is given a shallow copy of History.live`
}

func (h *History) SaveClone() { h.now = *h.live.Clone() }

func (p *Plan) MarkAfterLooking(slot uint) bool {
	before := *p.placed
	was := before.Test(slot)
	p.placed.Set(slot)
	return was
}
