package diagram

import "slices"

// colourHubs gives each state that many arrows enter a colour, which those
// arrows and their labels share. In a crowded picture that shows which label
// belongs to which line, and where a long line ends. It reports whether it did.
func (p *picture) colourHubs() bool {
	const crowdedArrows, busyEntries = 12, 3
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
		return false
	}
	slices.SortStableFunc(hubs, func(a, b *box) int { return len(entering.values[b]) - len(entering.values[a]) })
	for i, hub := range hubs[:min(len(hubs), len(hubLooks))] {
		hub.ink = firstHubInk + ink(i)
		for _, a := range entering.values[hub] {
			a.tint(hub.ink)
		}
	}
	return true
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
