package diagram

import (
	"math"
	"slices"
)

// An arrangement is what a writer can tell Graphviz, beyond the arrows, to
// make a picture read from top to bottom.
type arrangement struct {
	first   *box // the initial state, or else the first that the source mentions
	leaving map[*box][]*arrow
	row     map[*box]int
	forward map[*arrow]bool // false for the arrow that closes a cycle
	order   []*box          // each before the targets of its forward arrows
}

// arrange puts each box below all that lead to it, once a depth-first search has turned the cycles' last arrows.
func arrange(p *picture) *arrangement {
	r := &arrangement{leaving: map[*box][]*arrow{}, row: map[*box]int{}, forward: map[*arrow]bool{}}
	for _, a := range p.arrows {
		r.leaving[a.from] = append(r.leaving[a.from], a)
	}
	if len(p.boxes) > 0 {
		r.first = p.boxes[0]
	}
	open, seen := map[*box]bool{}, map[*box]bool{}
	var visit func(b *box)
	visit = func(b *box) {
		if seen[b] {
			return
		}
		seen[b], open[b] = true, true
		for _, a := range r.leaving[b] {
			r.forward[a] = !open[a.to]
			visit(a.to)
		}
		open[b] = false
		r.order = append(r.order, b)
	}
	for _, b := range p.boxes {
		visit(b)
	}
	slices.Reverse(r.order)
	for _, b := range r.order {
		for _, a := range r.leaving[b] {
			if r.forward[a] {
				r.row[a.to] = max(r.row[a.to], r.row[b]+1)
			}
		}
	}
	return r
}

// weights returns the arrows to keep short and straight: most of all those of
// the longest way down from the first box, then each that is the only way into its target.
func (r *arrangement) weights(p *picture) map[*arrow]int {
	entries, depth := map[*box]int{}, map[*box]int{}
	for _, b := range slices.Backward(r.order) {
		for _, a := range r.leaving[b] {
			if r.forward[a] {
				entries[a.to]++
				depth[b] = max(depth[b], depth[a.to]+1)
			}
		}
	}
	weights := map[*arrow]int{}
	for _, a := range p.arrows {
		if r.forward[a] && entries[a.to] == 1 {
			weights[a] = 2
		}
	}
	for b := r.first; depth[b] > 0; {
		longest := slices.DeleteFunc(slices.Clone(r.leaving[b]), func(a *arrow) bool {
			return !r.forward[a] || depth[a.to] != depth[b]-1
		})
		if len(distinct(longest, func(a *arrow) *box { return a.to })) == 1 {
			weights[longest[0]] = spineWeight
		}
		b = longest[0].to
	}
	return weights
}

const spineWeight = 12

// An anchor hangs one box below another, without an arrow.
type anchor struct{ above, below *box }

// anchors places what only a group leads to, which would otherwise float to
// the top. A part that goes on is hung below one of the group's states.
// Those that end at once are stacked in columns, whose last boxes are returned too.
func (r *arrangement) anchors(p *picture) (anchors []anchor, columnEnds []*box) {
	reached := map[*box]bool{}
	var groups []*box
	rows := 0
	for _, b := range p.boxes {
		rows = max(rows, r.row[b]+1)
		if b.initial || b == r.first {
			r.reach(b, reached)
		} else if b.kind == groupBox {
			groups = append(groups, b)
		}
	}
	for known := 0; known < len(reached); {
		known = len(reached)
		for _, g := range groups {
			if member := r.stateAbove(g, reached); member != nil {
				anchors = append(anchors, anchor{member, g})
				r.reach(g, reached)
			}
		}
	}
	entries := map[*box]int{}
	for _, a := range p.arrows {
		entries[a.to]++
	}
	for _, b := range p.boxes {
		// What nothing leads to must not end up above the initial state.
		if b.kind == stateBox && !reached[b] && entries[b] == 0 && r.first.initial {
			anchors = append(anchors, anchor{r.first, b})
		}
	}
	height := rows
	for _, g := range groups {
		end, size := g, 1
		if arrows := r.leaving[g]; len(arrows) > 0 {
			end, size = arrows[0].to, 2
			if entries[end] > 1 || len(arrows) > 1 || len(r.leaving[end]) > 0 || end.initial || end.parent != nil {
				continue
			}
		}
		if height += size; height > rows {
			columnEnds, height = append(columnEnds, end), size
		} else {
			last := &columnEnds[len(columnEnds)-1]
			anchors, *last = append(anchors, anchor{*last, g}), end
		}
	}
	return anchors, columnEnds
}

func (r *arrangement) reach(b *box, reached map[*box]bool) {
	if !reached[b] {
		reached[b] = true
		for _, a := range r.leaving[b] {
			r.reach(a.to, reached)
		}
	}
}

// stateAbove returns the state from which to hang a group that starts a part
// of its own: the nearest to where the part rejoins the rest, or else the lowest.
func (r *arrangement) stateAbove(g *box, reached map[*box]bool) *box {
	start := slices.IndexFunc(r.leaving[g], func(a *arrow) bool { return !reached[a.to] && len(r.leaving[a.to]) > 0 })
	if start < 0 {
		return nil
	}
	members := slices.DeleteFunc(slices.Clone(g.members), func(b *box) bool { return !reached[b] })
	if len(members) == 0 {
		return nil
	}
	goal := len(r.order)
	for _, a := range r.leaving[r.leaving[g][start].to] {
		if reached[a.to] {
			goal = min(goal, r.row[a.to])
		}
	}
	return slices.MinFunc(members, func(a, b *box) int { return distance(r.row[a], goal) - distance(r.row[b], goal) })
}

// tile stacks the unconnected parts of a picture in columns of similar height.
// Graphviz's own packing loses the labels of arrows.
func (r *arrangement) tile(p *picture) (anchors []anchor) {
	neighbours := map[*box][]*box{}
	for _, a := range p.arrows {
		neighbours[a.from], neighbours[a.to] = append(neighbours[a.from], a.to), append(neighbours[a.to], a.from)
	}
	var parts [][]*box
	seen := map[*box]bool{}
	for _, first := range p.boxes {
		var part []*box
		for queue := []*box{first}; len(queue) > 0; queue = queue[1:] {
			if b := queue[0]; !seen[b] {
				seen[b], part, queue = true, append(part, b), append(queue, neighbours[b]...)
			}
		}
		if len(part) > 0 {
			slices.SortStableFunc(part, func(a, b *box) int { return r.row[a] - r.row[b] })
			parts = append(parts, part)
		}
	}
	slices.SortStableFunc(parts, func(a, b []*box) int { return len(b) - len(a) })
	columns := int(math.Round(math.Sqrt(float64(len(parts)))))
	heights, ends := make([]int, columns), make([]*box, columns)
	for _, part := range parts {
		column := slices.Index(heights, slices.Min(heights))
		if ends[column] != nil {
			anchors = append(anchors, anchor{ends[column], part[0]})
		}
		ends[column] = part[len(part)-1]
		heights[column] += r.row[ends[column]] + 1
	}
	return anchors
}

func distance(a, b int) int { return max(a-b, b-a) }

// Effort estimates the work of laying the diagram out: its boxes, plus for
// each arrow the rows that it crosses. Graphviz's time grows faster than the square of it.
func (d *Diagram) Effort() int {
	effort := 0
	for _, p := range d.pictures {
		row := arrange(p).row
		effort += len(p.boxes)
		for _, a := range p.arrows {
			effort += max(1, distance(row[a.from], row[a.to]))
		}
	}
	return effort
}
