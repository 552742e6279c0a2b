package diagram

import "slices"

// busyState is the number of arrows into a state that earns it a colour.
const busyState = 3

// colourHubs gives a colour to the boxes that busyEntries or more arrows enter,
// which those arrows and their labels share. In a crowded picture that shows which label
// belongs to which line, and where a long line ends.
func (p *picture) colourHubs(busyEntries, mostHubs int) {
	const crowdedArrows = 12
	var entering ordered[*box, *arrow]
	count := 0
	for _, a := range p.arrows {
		if a.from != a.to {
			entering.add(a.to, a)
			count++
		}
	}
	hubs := slices.DeleteFunc(entering.keys, func(b *box) bool {
		return len(entering.values[b]) < busyEntries || b.ink != plainInk || b.initial
	})
	if count < crowdedArrows || len(hubs) == 0 {
		return
	}
	slices.SortStableFunc(hubs, func(a, b *box) int { return len(entering.values[b]) - len(entering.values[a]) })
	for i, hub := range hubs[:min(len(hubs), mostHubs)] {
		hub.ink = firstHubInk + ink(i%len(hubLooks))
		for _, a := range entering.values[hub] {
			a.tint(hub.ink)
		}
	}
	p.explain(hubSign, firstHubInk, "as the box that the arrow leads to")
}

// tint colours what has no colour of its own.
func (a *arrow) tint(colour ink) {
	if a.ink == plainInk {
		a.ink = colour
	}
	for _, row := range a.rows {
		for i := range row {
			if row[i].ink == plainInk {
				row[i].ink = colour
			}
		}
	}
}
