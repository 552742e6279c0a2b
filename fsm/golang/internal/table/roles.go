package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
	"github.com/fsmaudit/fsmaudit/internal/words"
)

// roles says what the columns of a grid are to a machine.
type roles struct {
	from    *column
	targets []*column // several where each field is an outcome, as in OnSuccess and OnFailure
	event   *column   // nil if there is none
	others  []*column // the remaining columns of values
	funcs   []*column
	// byName says that the fields are named as a source and a target.
	byName bool
}

func (c *column) name() string { return cmp.Or(c.field, c.holder) }

func (c *column) typeName() string { return words.Unqualified(c.enum) }

// How well a column fits the role of source or target.
const (
	ruledOut = iota - 1
	byType
	byHint
	byPlace
	byOwnName
)

// asSource and asTarget score a column's name for a role.
func (c *column) asSource() int {
	switch name := c.name(); {
	case c.isCompared, fromFields.In(name) && !c.isStored:
		return byOwnName
	case c.isStored, toFields.In(name), eventWords.In(name) && !stateWords.In(name), weakToFields.In(name), c.isPrivate():
		return ruledOut
	case weakFromFields.In(name), c.isKey:
		return byPlace
	case c.enum != "" && outcomeFields.In(name):
		return ruledOut
	case name == "" || nameFields.In(name) || strings.HasPrefix(name, "#"):
		return byHint
	}
	return c.byTypeAlone()
}

func (c *column) asTarget() int {
	switch name := c.name(); {
	case c.isStored, toFields.In(name) && !fromFields.In(name) && !c.isCompared:
		return byOwnName
	case c.isCompared, fromFields.In(name), eventWords.In(name) && !stateWords.In(name), c.isPrivate():
		return ruledOut
	case weakToFields.In(name), name == "" || strings.HasPrefix(name, "#"):
		return byPlace
	case stateWords.In(name), c.enum != "" && outcomeFields.In(name):
		return byHint
	}
	return c.byTypeAlone()
}

func (c *column) byTypeAlone() int {
	if stateWords.In(c.typeName()) && !lookupWords.In(c.name()) {
		return byType
	}
	return ruledOut
}

// isPrivate reports whether this package added the column to the row of a call.
func (c *column) isPrivate() bool {
	return c.field == variableField || c.field == conditionField || c.field == handledEventField
}

// overlap is the share of b's values that are also a's, in hundredths.
func overlap(a, b *column) int {
	shared := 0
	for value := range b.values {
		if a.values[value] {
			shared++
		}
	}
	return 100 * shared / len(b.values)
}

// assignRoles picks the source and target columns, or returns nil.
func (g *grid) assignRoles() *roles {
	r := &roles{}
	var values []*column
	for _, c := range g.columns {
		if c.isFunc || c.first == nil && guardFields.In(c.field) {
			r.funcs = append(r.funcs, c)
		} else if c.first != nil && c.first.Kind != ir.Bool {
			values = append(values, c)
		}
	}
	if len(g.columns) > maxColumns {
		return nil
	}
	best := -1
	for i, from := range values {
		for j, to := range values {
			source, target := from.asSource(), to.asTarget()
			if i == j || source == ruledOut || target == ruledOut || !sameClass(from, to) || j < i && source < byOwnName && target < byOwnName {
				continue
			}
			score := 40*(source+target) + overlap(from, to) + overlap(to, from) + j - i
			if stateWords.In(from.typeName()) {
				score += 100
			}
			if score > best && g.hasChange(from, to) {
				best, r.from, r.targets, r.byName = score, from, []*column{to}, source == byOwnName && target == byOwnName
			}
		}
	}
	if r.from == nil {
		return nil
	}
	for _, c := range values {
		switch {
		case c == r.from || c == r.targets[0]:
		case c.enum != "" && c.enum == r.from.enum && c.level == r.targets[0].level && !c.isKey && (outcomeFields.In(c.field) || toFields.In(c.field)):
			r.targets = append(r.targets, c)
		default:
			r.others = append(r.others, c)
		}
	}
	r.pickEvent()
	if r.isByPair() && !eventWords.In(r.event.typeName()+"_"+r.event.name()) && (r.event.isList || g.isAmbiguous(r)) {
		r.others, r.event = append(r.others, r.event), nil // it says who may make the change, or why
	}
	// An outer key that is no event tells several machines apart.
	if slices.ContainsFunc(r.others, func(c *column) bool { return c.isKey && c.level < r.from.level && !r.byName }) {
		return nil
	}
	return r
}

// isByPair reports whether the event is looked up by a source and a target.
func (r *roles) isByPair() bool { return r.targets[0].isKey && r.event != nil && !r.event.isKey }

// isAmbiguous reports whether two lines have the same source and event.
func (g *grid) isAmbiguous(r *roles) bool {
	seen := map[[2]string]*line{}
	return slices.ContainsFunc(g.lines, func(l *line) bool {
		source, event := l.cell(r.from), l.cell(r.event)
		if source == nil || event == nil {
			return false
		}
		key := [2]string{cellText(source), cellText(event)}
		other := seen[key]
		seen[key] = event
		return other != nil && other != event
	})
}

func sameClass(a, b *column) bool {
	return a.class == b.class || a.first.IsOpaque() != b.first.IsOpaque() && overlap(a, b) > 0
}

func (g *grid) hasChange(from, to *column) bool {
	return slices.ContainsFunc(g.lines, func(l *line) bool {
		source, target := l.cell(from), l.cell(to)
		return source != nil && target != nil && len(source.values) > 0 && len(target.values) > 0 &&
			(len(source.values)+len(target.values) > 2 || !sameValue(source.values[0].Value, target.values[0].Value))
	})
}

func (r *roles) pickEvent() {
	best := 0
	for _, c := range r.others {
		if score := r.asEvent(c); score > best {
			best, r.event = score, c
		}
	}
	r.others = slices.DeleteFunc(r.others, func(c *column) bool { return c == r.event })
}

func (r *roles) asEvent(c *column) int {
	to, name := r.targets[0], c.name()
	isWord := c.first.Kind == ir.String && !strings.Contains(c.first.Text, " ")
	isOuter := c.level < r.from.level
	switch {
	case c.field == handledEventField && len(c.values) > 1: // a type that all handlers take is what they work on
		return 1
	case c.isPrivate(), c.enum != "" && c.enum == r.from.enum, guardFields.In(name) && !eventWords.In(c.typeName()) && !nameFields.In(name):
		return 0
	case c.level < to.level && !c.isKey && !isOuter && r.from.level < to.level:
		return 0 // it describes the state
	case eventWords.In(c.typeName()) && eventWords.In(name):
		return 8
	case eventWords.In(c.typeName()), strictEventWords.In(name):
		return 7
	case isOuter && (!c.isKey || !r.byName && (c.enum != "" || to.isList || to.isKey)):
		return 0
	case c.isKey && (to.field != "" || !to.isKey || c.level <= to.level):
		return 6
	case eventWords.In(name):
		return 5
	case kindFields.Ends(name) && c.named == c.count:
		return 4
	case nameFields.In(name) && (c.named > 0 || isWord):
		return 3
	case (name == "" || strings.HasPrefix(name, "#")) && (c.named == c.count || isWord):
		return 2
	case (c.isMatched || r.from.order < c.order && c.order < to.order && c.level == r.from.level && len(name) <= 2) && (c.named == c.count || isWord):
		return 2 // as in Add(from, e, to)
	}
	return 0
}
