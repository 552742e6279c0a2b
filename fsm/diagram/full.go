package diagram

import (
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// full draws an arrow for every edge. It runs left to right, where the
// labels of a state's many loops stack up and do not spread out.
func full(s *subject) *picture {
	c := newCanvas(s)
	c.sideways = true
	type identity struct {
		label
		from, to, handler string
		kind              fsm.Kind
	}
	var arrows ordered[identity, edge]
	for _, e := range s.edges {
		arrows.add(identity{e.label(), e.From, e.To, e.Handler, e.Kind}, e)
	}
	var anyState *box
	if slices.ContainsFunc(s.edges, func(e edge) bool { return e.From == fsm.AnyState }) {
		anyState = c.addBox(&box{Part: Part{Title: "any state"}, kind: groupBox, heading: []string{"any state"}}, "any")
	}
	for _, key := range arrows.keys {
		edges := arrows.values[key]
		e := edges[0]
		from, to := c.boxOf[e.From], c.boxOf[e.To]
		if e.From == fsm.AnyState {
			from = anyState
		}
		if e.staysPut() {
			to = from
		}
		a := c.addArrow(from, to, c.arrowInk(edges), transitionsOf(edges))
		a.tooltip = describe(edges)
		row := c.row(key.label, "")
		switch {
		case e.ignored():
			row = append(row, span{"(ignored)", quietInk})
			if a.ink == plainInk {
				a.ink = quietInk
			}
		case e.Handler != "":
			row = append(row, span{"/ " + printable(e.Handler, longestName), quietInk})
		}
		if len(row) > 0 {
			a.rows = []line{row}
		}
	}
	if slices.ContainsFunc(s.edges, func(e edge) bool { return e.Handler != "" }) {
		c.explain("/ name", quietInk, "handler")
	}
	return c.finish()
}
