package diagram

// Effort estimates the work of laying the diagram out: its boxes, plus for
// each arrow the rows that it crosses. Graphviz's time grows faster than the square of it.
func (d *Diagram) Effort() int {
	effort := 0
	for _, p := range d.pictures {
		row := p.rows()
		effort += len(p.boxes)
		for _, a := range p.arrows {
			effort += max(1, row[a.to]-row[a.from], row[a.from]-row[a.to])
		}
	}
	return effort
}

// rows puts each box below all that lead to it, once a depth-first search has turned the cycles' last arrows.
func (p *picture) rows() map[*box]int {
	targets := map[*box][]*box{}
	for _, a := range p.arrows {
		targets[a.from] = append(targets[a.from], a.to)
	}
	finished := map[*box]int{} // 0 while the search is in the box
	var order []*box
	var visit func(b *box)
	visit = func(b *box) {
		if _, seen := finished[b]; seen {
			return
		}
		finished[b] = 0
		for _, target := range targets[b] {
			visit(target)
		}
		order = append(order, b)
		finished[b] = len(order)
	}
	for _, b := range p.boxes {
		visit(b)
	}
	row := map[*box]int{}
	for i := len(order) - 1; i >= 0; i-- {
		for _, target := range targets[order[i]] {
			if finished[target] < finished[order[i]] {
				row[target] = max(row[target], row[order[i]]+1)
			}
		}
	}
	return row
}
