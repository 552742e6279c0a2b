package table

import (
	"slices"
	"strconv"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/eval"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
)

// A grid is a nested collection laid flat: a line for each innermost entry,
// and a column for each key, field or element on the way to it.
type grid struct {
	in        *eval.Interp
	indices   []string // the enum by which each level of arrays is indexed, if any
	hasTuples bool     // its inner slices are rows
	columns   []*column
	byPath    map[string]*column
	lines     []*line
	gaps      []gap // parts that cannot be read
	work      int
	nested    []string // the fields that hold further collections

	untyped map[string]*untypedLists // by path
	records map[string]bool          // the paths at which those are structs
}

// A column is one position in the nesting.
type column struct {
	field  string // empty for a key or an element
	holder string // the field that holds the set of which it is the keys
	level  int
	order  int // among all columns
	isKey  bool
	isList bool
	isFunc bool
	// The code compares this field with the current state, or stores it as the next.
	isCompared, isStored bool
	isMatched            bool // the code picks rows by it

	class  string // its type, or what is known of it
	enum   string // the name of that type
	values map[string]bool
	first  *eval.Scalar
	named  int // how many values have an identifier
	count  int
}

// A line is a chain of cells, innermost first. Lines share their outer cells.
type line struct {
	column *column
	values []eval.Option
	outer  *line
	entry  eval.Span
	guard  string
}

type gap struct {
	value eval.Value
	pos   fsm.Position
}

const (
	maxLevels   = 6
	maxGridWork = 400_000
	maxColumns  = 48 // more make an object graph, not a table
)

func flatten(in *eval.Interp, table eval.Value, use usage) *grid {
	hasTuples := use.isScanned && len(use.indices) == 0 && isListOfTuples(in, table)
	lay := func(records map[string]bool) *grid {
		g := &grid{in: in, indices: use.indices, hasTuples: hasTuples, byPath: map[string]*column{}, untyped: map[string]*untypedLists{}, records: records}
		g.descend(table, "", 0, &line{entry: eval.Span{Pos: table.Where()}})
		return g
	}
	g := lay(nil)
	if records := g.findRecords(); len(records) > 0 {
		return lay(records)
	}
	return g
}

// isListOfTuples reports whether all elements are lists of one length, as in {{from, to}, {from, to}}.
func isListOfTuples(in *eval.Interp, table eval.Value) bool {
	rows, _ := in.Elements(table)
	lengths := map[int]bool{}
	for _, row := range rows {
		cells, _ := in.Elements(row)
		lengths[len(cells)] = true
	}
	return len(lengths) == 1
}

func (l *line) cell(c *column) *line {
	for l != nil && l.column != c {
		l = l.outer
	}
	return l
}

// extend returns a line with one more cell.
func (g *grid) extend(outer *line, path string, template column, values ...eval.Option) *line {
	c := g.byPath[path]
	if c == nil {
		template.values, template.order = map[string]bool{}, len(g.columns)
		c = &template
		g.byPath[path], g.columns = c, append(g.columns, c)
	}
	c.isFunc = c.isFunc || template.isFunc
	c.note(values)
	return &line{column: c, values: values, outer: outer, entry: outer.entry, guard: outer.guard}
}

func (c *column) note(values []eval.Option) {
	for _, option := range values {
		if atom := eval.Atom(option.Value); atom != nil {
			c.noteAtom(atom)
		}
	}
}

func (c *column) noteAtom(atom *eval.Scalar) {
	if c.count++; atom.Name != "" {
		c.named++
	}
	if c.first == nil || c.enum == "" && atom.Type != "" {
		c.first, c.enum, c.class = atom, atom.Type, atom.Type
		if atom.Type == "" {
			c.class = strconv.Itoa(int(atom.Kind))
		}
	}
	c.values[valueKey(atom)] = true
}

// valueKey tells values apart. Untyped integers go by name, since states and events both count from 0.
func valueKey(atom *eval.Scalar) string {
	if atom.Kind == ir.Int && atom.Type == "" && atom.Key != "" {
		return atom.Key
	}
	return atom.Identity()
}

func (g *grid) descend(v eval.Value, path string, level int, outer *line) {
	for _, option := range eval.Options(v) {
		if g.work++; level > maxLevels || g.work > maxGridWork || len(g.columns) > maxColumns {
			return
		}
		at := outer
		if option.Guard != "" {
			at = &line{outer: outer, entry: outer.entry, guard: eval.And(outer.guard, option.Guard)}
		}
		switch value := option.Value.(type) {
		case eval.Nil:
		case *eval.Map:
			g.entries(value, path, level, at)
		case *eval.List:
			g.elements(value, path, level, at)
		case *eval.Func:
			g.lines = append(g.lines, g.extend(at, path+"()", column{level: level, isFunc: true}, option))
		case *eval.Struct:
			if value.IsNamed() && outer.column != nil && outer.column.isKey && eval.Atom(value).Type == outer.rootKeyType() {
				g.leaf(value, path, level, at)
			} else {
				g.fields(value, path, level, at)
			}
		default:
			g.leaf(value, path, level, at)
		}
	}
}

// rootKeyType returns the type of the outermost key.
func (l *line) rootKeyType() string {
	enum := ""
	for ; l != nil; l = l.outer {
		if l.column != nil && l.column.isKey {
			enum = l.column.enum
		}
	}
	return enum
}

func (g *grid) leaf(v eval.Value, path string, level int, outer *line) {
	atom := eval.Atom(v)
	switch {
	case atom == nil:
		g.gaps = append(g.gaps, gap{v, outer.entry.Pos})
	case atom.Kind != ir.Bool:
		g.lines = append(g.lines, g.extend(outer, path+"=", column{level: level}, eval.Option{Value: v}))
	case atom.Int != 0:
		g.lines = append(g.lines, outer)
	}
}

func (g *grid) entries(table *eval.Map, path string, level int, outer *line) {
	for key, value := range table.Entries {
		if index, ok := key.(*eval.Scalar); ok && index.Type == "" && index.Name == "" && table.IsIndexed() && g.indexEnum(level) != "" {
			key = g.in.Constant(index.Span, index.Int, g.indexEnum(level))
		}
		at := g.key(key, path+"/key", level, outer)
		if _, isNil := value.(eval.Nil); isNil && !table.IsIndexed() && (level > 0 || at.column.field != "") {
			g.lines = append(g.lines, at) // the keys alone may be a transition, with nothing to run
		}
		g.descend(value, path+"/", level+1, at)
	}
	if table.Open != nil {
		g.gaps = append(g.gaps, gap{table.Open, table.Pos})
	}
}

func (g *grid) indexEnum(level int) string {
	if level < len(g.indices) {
		return g.indices[level]
	}
	return ""
}

func (g *grid) key(key eval.Value, path string, level int, outer *line) *line {
	at := outer
	switch parts := key.(type) {
	case *eval.Struct:
		if eval.Atom(key) == nil {
			for name, part := range parts.Fields {
				at = g.extend(at, path+"."+name, column{field: name, level: level, isKey: true}, eval.Options(part)...)
			}
		}
	case *eval.List:
		at = g.tuple(parts, path, column{level: level, isKey: true}, outer)
	}
	if at == outer {
		at = g.extend(outer, path, column{level: level, isKey: true}, eval.Option{Value: key})
	}
	if pos := key.Where(); pos.Line > 0 {
		at.entry = eval.Span{Pos: pos}
	}
	return at
}

func (g *grid) tuple(parts *eval.List, path string, template column, outer *line) *line {
	i := 0
	for part := range parts.Items {
		outer = g.extend(outer, path+"#"+strconv.Itoa(i), template, eval.Options(part)...)
		i++
	}
	return outer
}

func (g *grid) elements(list *eval.List, path string, level int, outer *line) {
	items, _ := g.in.Elements(list)
	if list.Type.Kind == ir.Missing && level > 0 {
		g.noteUntyped(path, items)
	}
	switch atoms, ok := atomsOf(items); {
	case g.records[path]:
		g.fields(g.asRecord(list, items), path, level, outer)
	case g.indexEnum(level) != "":
		for i, item := range items {
			index := g.in.Constant(eval.Span{Pos: item.Where()}, int64(i), g.indexEnum(level))
			g.descend(item, path+"/", level+1, g.key(index, path+"/key", level, outer))
		}
	case !ok || level == 0:
		inList := &line{outer: outer, entry: outer.entry, guard: outer.guard}
		for _, item := range items {
			g.descend(item, path+"/", level+1, inList)
		}
	case outer.rootKey() == nil && (len(items) == 2 || len(items) == 3) && (list.Type.Kind == ir.Array || g.hasTuples):
		row := g.tuple(list, path, column{level: level}, outer)
		row.entry = list.Span
		g.lines = append(g.lines, row)
	default:
		g.lines = append(g.lines, g.extend(outer, path+"[]", column{level: level, isList: true}, atoms...))
	}
}

func (l *line) rootKey() *column {
	for ; l != nil; l = l.outer {
		if l.column != nil && l.column.isKey {
			return l.column
		}
	}
	return nil
}

// atomsOf returns the elements of a list of states or events, some of which may be unknown.
func atomsOf(items []eval.Value) (options []eval.Option, ok bool) {
	for _, item := range items {
		for _, option := range eval.Options(item) {
			_, isUnknown := option.Value.(*eval.Unknown)
			if !isUnknown && eval.Atom(option.Value) == nil {
				return nil, false
			}
			options, ok = append(options, option), ok || !isUnknown
		}
	}
	return options, ok
}

func (g *grid) fields(row *eval.Struct, path string, level int, outer *line) {
	at := &line{outer: outer, entry: outer.entry, guard: outer.guard}
	var nested []string
	for name, value := range row.Fields {
		template := column{field: name, level: level}
		options := eval.Options(value)
		if len(options) == 0 {
			continue
		}
		switch inner := options[0].Value.(type) {
		case eval.Nil:
			continue
		case *eval.Func:
			template.isFunc = true
		case *eval.Map:
			nested = append(nested, name)
			continue
		case *eval.Struct:
			if eval.Atom(inner) == nil {
				nested = append(nested, name)
				continue
			}
		case *eval.List:
			items, _ := g.in.Elements(inner)
			if options, template.isList = atomsOf(items); len(items) > 0 && isFunc(items[0]) {
				options, template.isFunc = nil, true
				for _, item := range items {
					options = append(options, eval.Options(item)...)
				}
			} else if !template.isList && len(items) > 0 {
				nested = append(nested, name)
				continue
			}
			template.isList = true
		}
		at = g.extend(at, path+"."+name, template, options...)
	}
	if at.outer != outer && (outer.column == nil || !outer.column.isKey || len(nested) == 0 && !row.Contains(outer.entry.Pos)) {
		at.entry = row.Span
	}
	g.lines = append(g.lines, at)
	for _, name := range nested {
		g.descend(row.Field(name), path+"."+name, level+1, at)
		g.labelFrom(path+"."+name, name)
		if !slices.Contains(g.nested, name) {
			g.nested = append(g.nested, name)
		}
	}
}

// labelFrom gives the keys of a set, as in Next: {a: true}, the name of their field.
func (g *grid) labelFrom(path, field string) {
	if keys := g.byPath[path+"/key"]; keys != nil && g.byPath[path+"/="] == nil && keys.holder == "" {
		keys.holder = field
	}
}
