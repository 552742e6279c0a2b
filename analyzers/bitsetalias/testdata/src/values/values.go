// Package values changes copies of sets that are arrays, and sets that hide behind other types.
package values

import (
	"math/big"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/holiman/uint256"
)

type Line struct {
	Price uint256.Int
	Tax   *uint256.Int
}

type Order struct{ Line Line }

type Book struct {
	prices []uint256.Int
	orders map[string]Order
	lines  []*Line
}

func (b *Book) Total(amount *uint256.Int) *uint256.Int {
	total := new(uint256.Int)
	for _, price := range b.prices {
		total.Add(total, price.Mul(&price, amount))
	}
	for _, order := range b.orders {
		total.Add(total, order.Line.Price.Mul(&order.Line.Price, amount))
	}
	return total
}

func (b *Book) IsFree(id string, amount *uint256.Int) bool {
	order, ok := b.orders[id]
	return ok && order.Line.Price.Mul(&order.Line.Price, amount).IsZero()
}

func (b *Book) HasFree(amount *uint256.Int) bool {
	for _, line := range b.lines {
		if line.Price.Mul(&line.Price, amount).IsZero() { // want `HasFree changes b.lines\[\].Price`
			return true
		}
	}
	return false
}

func (l Line) IsCheap(amount *uint256.Int) bool { return l.Price.Mul(&l.Price, amount).IsZero() }

func (l Line) IsUntaxed(amount *uint256.Int) bool {
	return l.Tax.Mul(l.Tax, amount).IsZero() // want `IsUntaxed changes l.Tax`
}

type Cores [4]uint64

func (c *Cores) Has(core int) bool { return c[core/64]>>(core%64)&1 == 1 }

func (c *Cores) And(other *Cores) {
	for i := range c {
		c[i] &= other[i]
	}
}

type Machine struct{ online *Cores }

func (m *Machine) CanBoot(wanted *Cores) bool {
	usable := m.online
	usable.And(wanted) // want `CanBoot changes m.online`
	return usable.Has(0)
}

func (m *Machine) CanWake(wanted *Cores) bool {
	usable := *m.online
	usable.And(wanted)
	return usable.Has(0)
}

type TaskSet interface {
	Has(int) bool
	Len() int
	Subtract(TaskSet)
	Complement() TaskSet
}

type Plan struct{ all, done TaskSet }

func (p *Plan) Remaining() int {
	rest := p.all
	rest.Subtract(p.done) // want `Remaining changes p.all`
	return rest.Len()
}

func (p *Plan) CountUnplanned() int {
	rest := p.all.Complement()
	rest.Subtract(p.done)
	return rest.Len()
}

type Labels struct{ ids *roaring.Bitmap }

func (l Labels) Keep(other Labels) { l.ids.And(other.ids) }
func (l Labels) Len() uint64       { return l.ids.GetCardinality() }

type Page struct{ labels Labels }

func (p *Page) SharesLabel(other *Page) bool {
	l := p.labels
	l.Keep(other.labels) // want `SharesLabel changes p.labels`
	return l.Len() > 0
}

type Table[V any] struct{ rows map[string]V }

func (t *Table[V]) At(key string) V { return t.rows[key] }

type Till struct{ takings *Table[*big.Int] }

func (t *Till) Covers(day string, cost *big.Int) bool {
	left := t.takings.At(day)
	return left.Sub(left, cost).Sign() >= 0 // want `Covers changes the result of t.takings.At`
}

func (t *Till) OnSale(day string, price *big.Int, show func(*big.Int)) {
	sum := t.takings.At(day)
	sum.Add(sum, price)
	show(sum)
}
