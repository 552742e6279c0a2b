package reports

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/reports/internal/page"
)

// tableRecords has a record for each machine, one for their total, and one for each rule set.
func tableRecords(doc Document) [][]string {
	head := slices.Concat([]string{"machine"}, sizeNames, []string{"language", "style", "inferred", "closed", "unresolved", "rules", "file", "line"})
	records := [][]string{head}
	add := func(name string, size []string, rest ...string) {
		records = append(records, each(slices.Concat([]string{name}, size, rest), page.Spreadsheet))
	}
	for _, r := range doc.Machines {
		m := r.Machine
		add(r.ID, sizeCells(sizeOf(r)), string(m.Language), string(m.Style), strconv.FormatBool(m.Style.Inferred()),
			strconv.FormatBool(m.Closed), strconv.Itoa(len(m.Unresolved)), "", m.Pos.File, strconv.Itoa(m.Pos.Line))
	}
	total := sizeCells(sizeOf(doc.Machines...))
	if len(doc.Machines) > 0 {
		add("Total", total, make([]string, len(head)-len(total)-1)...)
	}
	for _, s := range doc.RuleSets {
		add(s.Name, make([]string, len(total)), "go", "ruleset", "", "", "", strconv.Itoa(len(s.Rules)), s.Pos.File, strconv.Itoa(s.Pos.Line))
	}
	return records
}

// sizeNames names the cells of sizeCells.
var sizeNames = []string{"states", "events", "total", "distinct", "duplicate", "duplicate_handlers", "no_handler", "edges", "repeated"}

func sizeCells(size tableSize) []string {
	c := size.counts
	return each([]int{
		size.states, size.events, c.Total, c.Distinct, c.Duplicate, c.DuplicateHandlers, c.NoHandler, c.Edges, c.Repeated,
	}, strconv.Itoa)
}

func sharedHandlerRecords(doc Document) [][]string {
	records := [][]string{{"machine", "handler", "count", "events", "states", "variants"}}
	for _, r := range doc.Machines {
		for _, h := range r.Shared {
			variants := each(h.Variants, func(v audit.Variant) string { return variantText(h.Name, v) })
			records = append(records, each([]string{
				r.ID, h.Name, strconv.Itoa(h.Count), strings.Join(h.Events, "; "), strings.Join(h.States, "; "), strings.Join(variants, "; "),
			}, page.Spreadsheet))
		}
	}
	return records
}
