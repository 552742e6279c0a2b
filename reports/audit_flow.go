package reports

import (
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/reports/internal/page"
)

// flowItems lists what each handler of r sends. Below an event that goes to
// another machine comes what that machine sends in turn, the first time only.
func flowItems(r *audit.Report) []page.Item {
	type delivery struct {
		to    *audit.Report
		event string
	}
	followed := map[delivery]bool{}
	var items []page.Item
	for _, link := range r.Links {
		item := linkItem("", link)
		if next := (delivery{link.To, link.Event}); link.To != nil && link.To != r && !followed[next] {
			followed[next] = true
			receives := map[string]bool{}
			for _, handler := range link.Receivers {
				receives[handler] = true
			}
			for _, onward := range link.To.Links {
				if onward.To != nil && receives[onward.Handler] {
					item.Items = append(item.Items, linkItem("whose ", onward))
				}
			}
		}
		items = append(items, item)
	}
	return items
}

func linkItem(prefix string, link audit.Link) page.Item {
	item := itemf("%s%s sends %s", prefix, link.Handler, link.Event)
	if link.To != nil {
		item.Text += " to " + link.To.ID
	}
	return item
}
