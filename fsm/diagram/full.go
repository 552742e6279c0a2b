package diagram

import (
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// mostLoops is how many loops of one state can be told apart. More share an arrow, a row for each.
const mostLoops = 2

// A course is an edge apart from where it is declared.
type course struct {
	label
	from, to, handler string
	ignored           bool
}

func (e edge) course() course {
	c := course{e.label(), e.From, e.To, e.Handler, e.ignored()}
	if e.staysPut() {
		c.to = e.From
	}
	return c
}

// full draws every edge with its handler.
func full(s *subject) *picture {
	c := newCanvas(s)
	if slices.ContainsFunc(s.edges, func(e edge) bool { return e.From == fsm.AnyState }) {
		c.boxOf[fsm.AnyState] = c.addBox(&box{Part: Part{Title: anyState}, kind: groupBox, heading: []string{anyState}}, "any")
	}
	loops := map[string]int{}
	for _, key := range distinct(s.edges, edge.course) {
		if key.from == key.to {
			loops[key.from]++
		}
	}
	var arrows ordered[course, edge]
	for _, e := range s.edges {
		key := e.course()
		if key.from == key.to && loops[key.from] > mostLoops {
			key = course{from: key.from, to: key.to}
		}
		arrows.add(key, e)
	}
	for _, key := range arrows.keys {
		edges := arrows.values[key]
		a := c.addArrow(c.boxOf[key.from], c.boxOf[key.to], c.arrowInk(edges), transitionsOf(edges))
		a.tooltip = describe(edges)
		courses := distinct(edges, edge.course)
		for _, each := range courses {
			a.rows = append(a.rows, c.fullRow(each))
		}
		if len(courses) == 1 {
			a.rows = wrapRow(a.rows[0])
		}
	}
	if slices.ContainsFunc(s.edges, func(e edge) bool { return e.Handler != "" }) {
		return c.finish(legendEntry{span{"/ name", quietInk}, "handler"})
	}
	return c.finish()
}

func (c *canvas) fullRow(of course) line {
	row := c.row(of.label, "")
	switch {
	case of.ignored:
		return append(row, span{"(ignored)", quietInk})
	case of.handler != "":
		return append(row, span{"/ " + printable(of.handler, longestName), quietInk})
	}
	return row
}
