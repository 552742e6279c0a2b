package diagram

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm/audit"
)

// markDefects marks the edges or the state of each defect, and lists the defects in the legend.
func (s *subject) markDefects(defects []audit.Defect) {
	const mostListed = 8
	type cell struct{ state, event string }
	drawn, marked := map[cell]bool{}, map[cell]bool{}
	for _, e := range s.edges {
		drawn[cell{e.From, e.Event}] = true
	}
	var notes ordered[string, struct{}]
	for _, defect := range defects {
		place := cell{defect.State, defect.Event}
		switch {
		case defect.Event != "" && drawn[place]:
			marked[place] = true
			notes.add(fmt.Sprintf("%s: %s at %s", defect.Check, s.eventNames.show(defect.Event), s.stateNames.show(defect.State)))
		case defect.Event == "" && defect.State != "" && (s.shown == nil || s.shown[defect.State]):
			s.defective[defect.State] = true
			notes.add(defect.Check + ": " + s.stateNames.show(defect.State))
		case s.shown == nil:
			notes.add(defect.Check + ": " + printable(defect.Message, longestName))
		}
	}
	for i, e := range s.edges {
		s.edges[i].defective = marked[cell{e.From, e.Event}]
	}
	if extra := len(notes.keys) - mostListed; extra > 1 {
		notes.keys = append(notes.keys[:mostListed], fmt.Sprintf("and %d more", extra))
	}
	for _, note := range notes.keys {
		s.legend = append(s.legend, legendEntry{span{defectSign, defectInk}, note})
	}
}

// markRedundancy tags each edge with its handler's first family (F1) or, outside
// the families, with its handler if that is duplicated (D1).
func (s *subject) markRedundancy(report *audit.Report) {
	const legendWidth = 90
	s.untagged = quietInk
	s.title += ", by duplicated handler"
	drawn := setOf(distinct(s.edges, func(e edge) string { return e.Handler }))
	uses := map[string]int{}
	for _, shared := range report.Shared {
		uses[shared.Name] = shared.Count
	}
	tags := map[string]span{}
	colour := firstTagInk
	// tag marks the handlers that have no tag yet, if there are enough of them.
	tag := func(text string, handlers []string, fewest int) bool {
		handlers = slices.DeleteFunc(slices.Clone(handlers), func(handler string) bool { return tags[handler] != span{} })
		if len(handlers) < fewest {
			return false
		}
		var names []string
		for _, handler := range handlers {
			tags[handler] = span{text, colour}
			names = append(names, printable(handler, longestName))
			if uses[handler] > 0 {
				names[len(names)-1] += fmt.Sprintf(" ×%d", uses[handler])
			}
		}
		if slices.ContainsFunc(handlers, func(handler string) bool { return drawn[handler] }) {
			s.legend = append(s.legend, legendEntry{span{text, colour}, strings.Join(wrapList(names, legendWidth), "\n")})
		}
		colour++
		return true
	}
	for i, family := range report.Families {
		tag(fmt.Sprintf("F%d", i+1), family.Handlers, 2)
	}
	number := 1
	for _, shared := range report.Shared {
		if tag(fmt.Sprintf("D%d", number), []string{shared.Name}, 1) {
			number++
		}
	}
	for i, e := range s.edges {
		s.edges[i].tag = tags[e.Handler]
	}
	note := legendEntry{span{"D, F", plainInk}, "a duplicated handler ×declarations, a family of handlers that are nearly the same"}
	if len(s.legend) == 0 {
		note = legendEntry{span{"none", plainInk}, "no handler here is duplicated or in a family"}
	}
	s.legend = append([]legendEntry{note}, s.legend...)
}
