// Package twins stores one set in two places.
package twins

import (
	"math/big"

	"github.com/RoaringBitmap/roaring/v2"
	"k8s.io/apimachinery/pkg/util/sets"
)

type Meter struct{ in, out, opening *big.Int }

func (m *Meter) Receive(n *big.Int) { m.in.Add(m.in, n) }
func (m *Meter) Send(n *big.Int)    { m.out.Add(m.out, n) }

func NewMeter() *Meter {
	m, start := new(Meter), big.NewInt(0)
	m.in, m.out = start, start // want `Meter.in and Meter.out hold the same value`
	return m
}

func MeterFrom(start *big.Int) Meter {
	return Meter{start, start, nil} // want `hold the same value`
}

func (m *Meter) Reset() {
	m.in = new(big.Int)
	m.out = m.in // want `hold the same value`
}

func (m *Meter) ResetApart() {
	start := new(big.Int)
	m.in = start
	start = new(big.Int)
	m.out = start
}

func (m *Meter) Either(in bool, start *big.Int) {
	if in {
		m.in = start
	} else {
		m.out = start
	}
}

func (m *Meter) Swap() { m.in, m.out = m.out, m.in }

func (m *Meter) SwapSlowly() {
	held := m.in
	m.in = m.out
	m.out = held
}

type Pool struct{ all, free, current sets.Set[string] }

func (p *Pool) Join(node string) { p.all.Insert(node); p.current.Insert(node) }
func (p *Pool) Take(node string) { p.free.Delete(node) }

func (p *Pool) ReleaseAll() {
	p.free = p.all // want `Pool.all and Pool.free hold the same value`
}

func (p *Pool) ReleaseCopy() { p.free = p.all.Clone() }

func (p *Pool) Rotate() {
	p.free = p.all
	p.all = sets.New[string]()
}

func (p *Pool) restart() { p.all = sets.New[string]() }

func (p *Pool) RotateByHelper() {
	p.free = p.all
	p.restart()
}

func (p *Pool) Select() { p.current = p.all }

func (p *Pool) Fork() *Pool {
	return &Pool{
		all:  p.all.Clone(),
		free: p.free, // want `Fork shares Pool.free`
	}
}

func (p *Pool) View() *Pool { return &Pool{free: p.free} }

type Grid struct{ rows []*roaring.Bitmap }

func (g *Grid) Put(row int, column uint32) { g.rows[row].Add(column) }

func NewGrid(n int) *Grid {
	g, blank := &Grid{rows: make([]*roaring.Bitmap, n)}, roaring.New()
	for i := range g.rows {
		g.rows[i] = blank // want `every element of Grid.rows is the same value`
	}
	return g
}

func NewGridApart(n int) *Grid {
	g := &Grid{rows: make([]*roaring.Bitmap, n)}
	for i := range g.rows {
		row := roaring.New()
		g.rows[i] = row
	}
	return g
}

// Only one of the fields is changed in place; the other is assigned anew.
type Range struct{ low, high *big.Int }

func NewRange(at *big.Int) *Range  { return &Range{low: at, high: at} }
func (r *Range) Raise(by *big.Int) { r.high = new(big.Int).Add(r.high, by) }

func meterOf(in, out *big.Int) *Meter { return &Meter{in: in, out: out} }

func BlankMeter() *Meter {
	blank := new(big.Int)
	return meterOf(blank, blank) // want `Meter.in and Meter.out hold the same value`
}

func BlankMeterApart() *Meter { return meterOf(new(big.Int), new(big.Int)) }
