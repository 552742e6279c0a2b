package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/draft"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/eval"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
	"github.com/fsmaudit/fsmaudit/internal/words"
)

// maxRows bounds the product of a table's lists.
const maxRows = 1_000_000

// A candidate is a collection that reads as transitions.
type candidate struct {
	draft.Draft
	nominee  *nominee
	grid     *grid
	roles    *roles
	isEdges  bool // it is made of one call for each edge
	isRecast bool // the states of one column had to be decoded

	lines []*line // of each row
	seen  map[[3]*line]bool
}

// read returns the transitions in a collection, or nil if it has none.
func (f *finder) read(in *eval.Interp, nominee *nominee, table eval.Value) *candidate {
	use := f.usage(nominee.variable)
	g := flatten(in, table, use)
	for _, col := range g.columns {
		if col.field != "" {
			col.isCompared, col.isStored = col.field == use.sourceField, col.field == use.targetField
			col.isMatched = slices.Contains(use.matchedFields, col.field)
		}
	}
	r := g.assignRoles()
	isRecast := (r == nil || r.from.enum == "") && f.recast(g, nominee)
	if isRecast {
		r = g.assignRoles()
	}
	if r == nil {
		return nil
	}
	c := &candidate{
		Draft:   draft.Draft{Style: fsm.Table, Pos: f.Position(nominee.syntax.Pos())},
		nominee: nominee, grid: g, roles: r, isRecast: isRecast, seen: map[[3]*line]bool{},
	}
	if r.from.name() == "" && r.targets[0].name() == "" && isBackward(nominee.names[0], use) {
		r.from, r.targets[0] = r.targets[0], r.from
	}
	entryActions := c.entryActions()
	for _, l := range g.lines {
		for _, to := range r.targets {
			c.readLine(l, to, entryActions)
		}
	}
	for _, gap := range g.gaps {
		c.CannotRead(gap.value, gap.pos, "a part of the table")
	}
	if g.work > maxGridWork || len(c.Rows) > maxRows {
		c.CannotRead(nil, c.Pos, "the whole table: it is too large")
	}
	c.interpretSentinels()
	c.separateAlternatives()
	return c
}

// isBackward reports whether a table lists the sources of each target. How it is indexed outweighs its name.
func isBackward(name string, use usage) bool {
	if use.bySource > 0 || use.lookups > 0 && use.byTarget == use.lookups {
		return use.bySource == 0
	}
	parts := words.Split(name)
	if i := slices.IndexFunc(parts, func(word string) bool { return strings.EqualFold(word, "from") }); i > 0 {
		return nextWords.Has(parts[i-1]) && !toFields.In(strings.Join(parts[i:], "_"))
	}
	return backwardWords.In(name) && !slices.Contains(parts, "By")
}

func sameValue(a, b eval.Value) bool {
	first, second := eval.Atom(a), eval.Atom(b)
	return first != nil && second != nil && valueKey(first) == valueKey(second)
}

func (c *candidate) atoms(cell *line, pos fsm.Position, role string) []draft.Atom {
	var atoms []draft.Atom
	for _, option := range cell.values {
		for _, atom := range c.Atoms(option.Value, pos, role) {
			atoms = append(atoms, draft.Atom{Scalar: atom.Scalar, Guard: eval.And(option.Guard, atom.Guard)})
		}
	}
	return atoms
}

func (c *candidate) readLine(l *line, to *column, entryActions map[string]*eval.Func) {
	r := c.roles
	source, target := l.cell(r.from), l.cell(to)
	// What is nested beside a transition makes further lines with the same cells.
	cells := [3]*line{source, target}
	if r.event != nil {
		cells[2] = l.cell(r.event)
	}
	if target == nil || c.seen[cells] || c.isSwitchedOff(l) || len(c.Rows) > maxRows {
		return
	}
	c.seen[cells] = true
	if source == nil || len(source.values) == 0 {
		if r.from.level <= to.level && len(target.values) > 0 {
			c.CannotRead(nil, l.entry.Pos, "the source of a row that names none")
		}
		return
	}
	entry := l.entry
	events := []draft.Atom{{}}
	if cells[2] != nil {
		events = c.atoms(cells[2], entry.Pos, "the event")
	} else if len(r.targets) > 1 {
		events[0].Scalar = &eval.Scalar{Kind: ir.String, Text: to.field}
	}
	targets := c.states(target, entry.Pos, "a target")
	if len(targets) > 0 && len(events) > 0 && entry.EndLine > 0 {
		entry = draft.Anchor(entry, targets[0].Scalar, cmp.Or(events[0].Scalar, targets[0].Scalar), source.values[0].Value)
	}
	row := draft.Row{Entry: entry, Kind: fsm.Normal}
	if len(targets) > 1 && r.event != nil && to.isList {
		row.Kind = fsm.Dynamic
	}
	handler := c.readFunctions(l, &row)
	guard := eval.And(l.guard, c.writtenGuard(l))
	for _, from := range c.states(source, entry.Pos, "a source state") {
		for _, event := range events {
			for _, to := range targets {
				row.From, row.Event, row.To = from.Scalar, event.Scalar, to.Scalar
				row.Guard = eval.And(eval.And(guard, from.Guard), eval.And(event.Guard, to.Guard))
				row.Action = c.action(l, row, handler, entryActions[valueKey(to.Scalar)])
				c.Rows, c.lines = append(c.Rows, row), append(c.lines, l)
			}
		}
	}
}

// states reads Running|Failed as two states, where each state is a bit.
func (c *candidate) states(cell *line, pos fsm.Position, role string) []draft.Atom {
	atoms := c.atoms(cell, pos, role)
	if len(atoms) != 1 || atoms[0].Kind != ir.Int || atoms[0].Name != "" || atoms[0].Int <= 0 {
		return atoms
	}
	var flags []draft.Atom
	for mask, rest := atoms[0], atoms[0].Int; rest != 0; rest &= rest - 1 {
		flag := c.grid.in.Constant(mask.Span, rest&-rest, mask.Type)
		if flag.Name == "" {
			return atoms
		}
		flags = append(flags, draft.Atom{Scalar: flag, Guard: mask.Guard})
	}
	return flags
}

// isSwitchedOff reports whether a row says of itself that it is not allowed.
func (c *candidate) isSwitchedOff(l *line) bool {
	for ; l != nil; l = l.outer {
		if l.column == nil || len(l.values) != 1 || eval.Atom(l.values[0].Value) == nil {
			continue
		}
		flag := eval.Atom(l.values[0].Value)
		if switchFields.Has(l.column.field) && flag.Kind == ir.Bool && flag.Int == 0 {
			return true
		}
		// The cell of a source and a target may hold 0 or Denied.
		if c.roles.targets[0].isKey && !l.column.isKey && l.column.field == "" && l.column != c.roles.from &&
			(flag.Kind == ir.Int && flag.Name == "" && flag.Int <= 0 || refusalWords.In(flag.Name)) {
			return true
		}
	}
	return false
}

// isOfState reports whether a column describes the source state, not one of its transitions.
func (c *candidate) isOfState(col *column) bool {
	to := c.roles.targets[0]
	return col.field != "" && (col.level < to.level || to.isList && c.roles.event == nil && !c.roles.byName && col.level == to.level)
}

// readFunctions sets a row's guards, and returns its handler or nil.
func (c *candidate) readFunctions(l *line, row *draft.Row) (handler *eval.Func) {
	for _, col := range c.roles.funcs {
		cell := l.cell(col)
		if cell == nil || c.isOfState(col) {
			continue
		}
		for _, option := range cell.values {
			switch function := c.grid.in.Function(option.Value); {
			case function == nil && guardFields.In(col.field):
				row.Guards = append(row.Guards, &eval.Func{Name: cmp.Or(cellText(cell), col.field)})
			case function == nil:
			case guardFields.In(col.field) || returnsBool(function):
				row.Guards = append(row.Guards, function)
			case handler == nil:
				handler = function
			}
		}
	}
	return handler
}

func returnsBool(function *eval.Func) bool {
	return function.Definition != nil && len(function.Definition.Results) == 1 && function.Definition.Results[0].Kind == ir.Bool
}

// entryActions returns the function that each state runs when it is entered.
func (c *candidate) entryActions() map[string]*eval.Func {
	actions := map[string]*eval.Func{}
	for _, col := range c.roles.funcs {
		if !c.isOfState(col) || exitFields.In(col.field) || guardFields.In(col.field) {
			continue
		}
		for _, l := range c.grid.lines {
			cell, source := l.cell(col), l.cell(c.roles.from)
			if cell == nil || source == nil || len(cell.values) == 0 || len(source.values) == 0 {
				continue
			}
			if state := eval.Atom(source.values[0].Value); state != nil && actions[valueKey(state)] == nil {
				actions[valueKey(state)] = c.grid.in.Function(cell.values[0].Value)
			}
		}
	}
	return actions
}

func (c *candidate) action(l *line, row draft.Row, handler, onEntry *eval.Func) *draft.Action {
	switch variable := c.text(l, variableField); {
	case handler != nil && variable != "":
		return &draft.Action{Func: handler, Prefix: variable}
	case handler != nil && row.Event != nil:
		return &draft.Action{Func: handler, Prefix: "on", Event: row.Event}
	case handler != nil:
		return &draft.Action{Func: handler, Prefix: "to", State: row.To}
	case onEntry != nil:
		return &draft.Action{Func: onEntry, Prefix: "enter", State: row.To}
	}
	return nil
}

func (c *candidate) text(l *line, field string) string {
	for ; l != nil; l = l.outer {
		if l.column != nil && l.column.field == field {
			return cellText(l)
		}
	}
	return ""
}

func cellText(cell *line) string {
	var texts []string
	for _, option := range cell.values {
		if atom := eval.Atom(option.Value); atom != nil {
			texts = append(texts, cmp.Or(atom.Name, atom.Literal()))
		} else if unknown, ok := option.Value.(*eval.Unknown); ok {
			texts = append(texts, cmp.Or(unknown.Identifier(), cell.column.field, "?"))
		}
	}
	return strings.Join(texts, ", ")
}

// writtenGuard returns the conditions that a row holds as data.
func (c *candidate) writtenGuard(l *line) string {
	guard := c.text(l, conditionField)
	for _, col := range c.roles.others {
		if cell := l.cell(col); cell != nil && !col.isPrivate() && !c.isOfState(col) && guardFields.In(col.field) {
			guard = eval.And(guard, cellText(cell))
		}
	}
	return guard
}

// interpretSentinels reads "any state" as a source, and drops "no state" as a target.
func (c *candidate) interpretSentinels() {
	sources, targets := map[string]bool{}, map[string]bool{}
	for _, row := range c.Rows {
		sources[valueKey(row.From)], targets[valueKey(row.To)] = true, true
	}
	isMatrix := c.roles.from.first.Kind == ir.Int && c.roles.event != nil && c.roles.event.isKey
	kept := 0
	for i, row := range c.Rows {
		from, to := row.From, row.To
		isBlank := to.Name == "" && (to.Kind == ir.String && to.Text == "" || to.Kind == ir.Int && (to.Type != "" || to.Int < 0))
		if !sources[valueKey(to)] && (isBlank || isMatrix && isJust(noStateWords, to.Name)) {
			continue
		}
		row.AnyState = !targets[valueKey(from)] && (from.Text == fsm.AnyState || isJust(anyStateWords, from.Name))
		c.Rows[kept], c.lines[kept] = row, c.lines[i]
		kept++
	}
	c.Rows, c.lines = c.Rows[:kept], c.lines[:kept]
}

// isJust reports whether a name is one of some words, apart from "state": AnyState, stateNone.
func isJust(set words.Set, name string) bool { return name != "" && set.Has(stateWords.Trim(name)) }

// separateAlternatives guards the rows that share a state and an event but
// differ in another value, by which the program presumably chooses among them.
func (c *candidate) separateAlternatives() {
	cells := map[[2]string][]int{}
	for i, row := range c.Rows {
		if row.Event != nil {
			key := [2]string{valueKey(row.From), valueKey(row.Event)}
			cells[key] = append(cells[key], i)
		}
	}
	for _, rivals := range cells {
		for _, col := range c.grid.columns {
			if len(rivals) < 2 || col.isFunc || col == c.roles.from || col == c.roles.event || slices.Contains(c.roles.targets, col) ||
				guardFields.In(col.field) || col.isPrivate() && col.field != variableField || descriptionFields.In(col.field) ||
				col.level > c.roles.targets[0].level {
				continue
			}
			text := func(i int) string {
				if cell := c.lines[i].cell(col); cell != nil {
					return cellText(cell)
				}
				return ""
			}
			if !slices.ContainsFunc(rivals, func(i int) bool { return text(i) != text(rivals[0]) }) {
				continue
			}
			for _, i := range rivals {
				if label := strings.TrimPrefix(col.field, variableField); text(i) != "" {
					c.Rows[i].Guard = eval.And(c.Rows[i].Guard, strings.TrimPrefix(label+" = "+text(i), " = "))
				}
			}
		}
	}
}

var descriptionFields = words.NewSet("description desc comment doc note label")
