package table

import (
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/draft"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
)

// isMachine tells a table of transitions from a lookup of the same shape. A
// false machine is worse than a missed one, so the shape alone is never enough.
func (f *finder) isMachine(c *candidate) bool {
	changes, chains := graphShape(c.Rows)
	if c.nominee.isForced {
		return changes > 0
	}
	r, to := c.roles, c.roles.targets[0]
	if changes < 2 || lookupWords.In(c.nominee.names[0]) || c.hasTestFields() || c.recordsChanges() || r.from.first.Kind == ir.Int && r.from.named == 0 {
		return false
	}
	use := f.usage(c.nominee.variable)
	ofStates, ofEvents := c.isOfStates() || use.holdsState, c.hasEvents()
	saysMachine := c.isEdges || use.inTransition || c.isNamedAsMachine(chains, ofStates)
	isFunction := r.event == nil && len(r.targets) == 1 && r.from.isKey && !to.isKey && !to.isList && to.level == r.from.level+1
	combines := slices.ContainsFunc(r.others, func(other *column) bool { return other.class == r.from.class && other.name() == "" })
	if to.isKey && r.event == nil { // such as the action that leads towards a goal
		combines = combines || slices.ContainsFunc(r.others, func(other *column) bool { return !other.isKey && other.name() == "" })
	}
	switch {
	case c.isRecast && !saysMachine && !use.showsMachine():
		return false
	case isFunction: // one state for each state
		return chains && (saysMachine || ofStates && (use.feedsBack || use.governs || successorWords.In(c.nominee.names[0]+"_"+to.field)))
	case saysMachine:
		return chains || ofStates || r.byName && ofEvents
	case !r.byName && (combines || r.isByPair() && !strictEventWords.In(r.event.typeName())): // something for each pair of states
		return false
	case use.governs && (ofStates || r.event != nil || branches(c.Rows)), use.judgesMove && r.event == nil:
		return chains || ofStates && r.from.enum != ""
	case ofStates:
		isAdjacency := r.event == nil && to.name() == "" && !listsItself(c.Rows) &&
			(nextWords.In(c.nominee.names[0]) || !isSymmetric(c.Rows) && !relationWords.In(c.nominee.names[0]))
		return chains && (ofEvents || use.feedsBack || r.byName || len(r.targets) > 1 || to.asTarget() == byOwnName || isAdjacency)
	}
	if !chains || !ofEvents {
		return false
	}
	eventName := r.event.field + "_" + r.event.typeName()
	isKeyedByBoth := r.from.isKey && r.event.isKey && r.from.enum != ""
	return use.feedsBack || use.steps && stimulusWords.In(eventName) || (r.byName || isKeyedByBoth) && strictEventWords.In(eventName)
}

func (c *candidate) isOfStates() bool {
	from := c.roles.from
	return stateWords.In(from.typeName()) || stateWords.In(from.field) || stateWords.In(c.roles.targets[0].field) ||
		namedAsStates(c.Rows) || from.enum == "" && slices.ContainsFunc(c.nominee.types, stateWords.In)
}

func (c *candidate) hasEvents() bool {
	event := c.roles.event
	return event != nil && (eventWords.In(event.typeName()) || eventWords.In(event.field) || eventWords.Starts(event.first.Name))
}

// isNamedAsMachine weighs the names of a table. Those of what encloses it say less than its own.
func (c *candidate) isNamedAsMachine(chains, ofStates bool) bool {
	own, around := c.nominee.names[0], c.nominee.names[1:]
	if suggestsMachine(own) || slices.ContainsFunc(c.nominee.types, machineWords.In) || slices.ContainsFunc(c.grid.nested, machineWords.In) {
		return true
	}
	return chains && slices.ContainsFunc(around, func(name string) bool {
		return machineWords.In(name) && (ofStates || nextWords.In(own) || nextWords.In(name))
	})
}

// graphShape counts the different changes of state, and reports whether one can follow another.
func graphShape(rows []draft.Row) (changes int, chains bool) {
	edges, sources := map[[2]string]bool{}, map[string]bool{}
	for _, row := range rows {
		if row.To != nil && valueKey(row.From) != valueKey(row.To) {
			edges[[2]string{valueKey(row.From), valueKey(row.To)}], sources[valueKey(row.From)] = true, true
		}
	}
	for edge := range edges {
		chains = chains || sources[edge[1]]
	}
	return len(edges), chains
}

// namedAsStates reports whether most states have identifiers like stateIdle.
func namedAsStates(rows []draft.Row) bool {
	count, named := 0, 0
	for _, row := range rows {
		if row.To != nil && count < 50 {
			if count++; stateWords.In(row.To.Name) {
				named++
			}
		}
	}
	return 2*named > count
}

// listsItself reports whether every state is among its own targets, as in a table of what includes what.
func listsItself(rows []draft.Row) bool {
	sources, loops := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		if row.To != nil {
			if sources[valueKey(row.From)] = true; valueKey(row.From) == valueKey(row.To) {
				loops[valueKey(row.From)] = true
			}
		}
	}
	return len(loops) == len(sources)
}

// branches reports whether some state has a choice of targets, which a list of replacements has not.
func branches(rows []draft.Row) bool {
	targets := map[string]string{}
	return slices.ContainsFunc(rows, func(row draft.Row) bool {
		other, ok := targets[valueKey(row.From)]
		targets[valueKey(row.From)] = valueKey(row.To)
		return ok && other != valueKey(row.To)
	})
}

// isSymmetric reports whether three or more pairs are all listed both ways, as neighbours are.
func isSymmetric(rows []draft.Row) bool {
	edges := map[[2]string]bool{}
	for _, row := range rows {
		edges[[2]string{valueKey(row.From), valueKey(row.To)}] = true
	}
	return len(edges) >= 6 && !slices.ContainsFunc(rows, func(row draft.Row) bool {
		return !edges[[2]string{valueKey(row.To), valueKey(row.From)}]
	})
}

func (c *candidate) hasTestFields() bool {
	return slices.ContainsFunc(c.grid.columns, func(column *column) bool { return testFields.Starts(column.field) })
}

// recordsChanges reports whether most calls run only under some condition: each then describes a change as it happens.
func (c *candidate) recordsChanges() bool {
	conditional := 0
	for _, l := range c.lines {
		if c.text(l, conditionField) != "" {
			conditional++
		}
	}
	return conditional > 0 && 2*conditional >= len(c.lines)
}
