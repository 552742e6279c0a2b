// Package eval works out the values of Go expressions without running the
// program. It interprets the [ir] form; what depends on input is [Unknown],
// and what depends on an unknown condition is a [Choice].
package eval

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
)

// A Value is one of this package's types, or an object of a [Host].
type Value interface {
	// Where returns the place in the source that gave the value.
	Where() fsm.Position
}

// A Span is the lines that an expression covers.
type Span struct {
	Pos     fsm.Position
	EndLine int
}

// Where returns the span's start.
func (s Span) Where() fsm.Position { return s.Pos }

// Contains reports whether a position is on the span's lines.
func (s Span) Contains(pos fsm.Position) bool {
	return pos.File == s.Pos.File && s.Pos.Line <= pos.Line && pos.Line <= max(s.EndLine, s.Pos.Line)
}

// Nil is nil. Absent is the lack of a map entry or list element, in a [Choice].
type (
	Nil    struct{ Span }
	Absent struct{ Span }
)

// A Scalar is a string, an integer or a boolean, with the identifier that it came by.
type Scalar struct {
	Span
	Kind ir.Kind // Missing for a symbol, whose value cannot be seen
	Text string
	Int  int64
	Type string // its dynamic type, if that is named

	Name string // the identifier
	Key  string // the identifier, qualified
	Enum string // the type of that identifier
}

// A symbol's Text is its key between marks. That makes it differ from every
// other value, and lets it pass through concatenation and formatting.
const symbolStart, symbolEnd = "\x00<", ">\x00"

// IsOpaque reports whether some of the value cannot be seen.
func (s *Scalar) IsOpaque() bool { return strings.Contains(s.Text, symbolStart) }

// Identity is equal for equal values of one type.
func (s *Scalar) Identity() string {
	if s.Kind == ir.Int || s.Kind == ir.Bool {
		return "\x00#" + strconv.FormatInt(s.Int, 10)
	}
	return s.Text
}

// Literal returns the value as text, with identifiers for what cannot be seen.
func (s *Scalar) Literal() string {
	switch s.Kind {
	case ir.Int:
		return strconv.FormatInt(s.Int, 10)
	case ir.Bool:
		return strconv.FormatBool(s.Int != 0)
	}
	var literal strings.Builder
	for rest := s.Text; ; {
		before, after, found := strings.Cut(rest, symbolStart)
		literal.WriteString(before)
		if !found {
			return literal.String()
		}
		var key string
		key, rest, _ = strings.Cut(after, symbolEnd)
		literal.WriteString(key[strings.LastIndexByte(key, '.')+1:])
	}
}

func (s *Scalar) namedAs(origin *Scalar) *Scalar {
	named := *s
	named.Span, named.Name, named.Key, named.Enum = origin.Span, origin.Name, origin.Key, origin.Enum
	return &named
}

func symbol(span Span, name, key, typeKey string) *Scalar {
	return &Scalar{Span: span, Text: symbolStart + key + symbolEnd, Type: typeKey, Name: name, Key: key, Enum: typeKey}
}

// An Unknown is a value that depends on input or on code that cannot be seen.
type Unknown struct {
	Span
	What        string // completes "cannot work out ..."
	IsParameter bool   // it is a parameter of the entry function, or a part of one
	isError     bool   // it is certainly not nil
	record
}

// Identifier returns the name of the parameter, variable or field that the value is, or "".
func (u *Unknown) Identifier() string {
	if words := strings.Fields(u.What); len(words) == 3 && words[0] == "the" {
		return words[2]
	}
	return ""
}

// A Struct is a struct or a pointer to one.
type Struct struct {
	Span
	Type string
	*structState
}

// structState is shared by the mentions of one struct, which differ in their spans.
type structState struct {
	record
	escaped    bool // code that cannot be seen may have set fields
	isAsserted bool // only its type is known
	isRow      bool // it is an element of a collection
}

// A record holds named cells in the order of their first use.
type record struct {
	names []string
	cells map[string]*cell
	born  int

	name, key string // of the package-level variable that holds it
}

func (r *record) cell(name string, initial func() Value) *cell {
	c := r.cells[name]
	if c == nil {
		if r.cells == nil {
			r.cells = map[string]*cell{}
		}
		c = &cell{value: initial(), born: r.born}
		r.names, r.cells[name] = append(r.names, name), c
	}
	return c
}

// An Object is equal for the mentions of one struct, collection or unknown.
type Object struct {
	state *structState
	key   string
	value Value
}

// ObjectOf returns the object that a value mentions.
func ObjectOf(v Value) Object {
	switch v := v.(type) {
	case *Struct:
		return Object{state: v.structState}
	case *Scalar:
		return Object{key: v.Identity()}
	case Nil:
		return Object{}
	}
	return Object{value: v}
}

// IsNamed reports whether the struct is the value of a package-level variable.
func (s *Struct) IsNamed() bool { return s.name != "" }

// Fields yields the fields that have been set.
func (s *Struct) Fields(yield func(string, Value) bool) {
	for _, name := range s.names {
		if !yield(name, s.cells[name].value) {
			return
		}
	}
}

// Field returns a field's value, or nil if it has not been set.
func (s *Struct) Field(name string) Value {
	if c := s.cells[name]; c != nil {
		return c.value
	}
	return nil
}

// A List is a slice or an array. An element that is there only under some
// condition is a [Choice] with [Absent].
type List struct {
	Span
	Type      ir.Type
	items     []*cell
	used      *int // how much of the storage behind items any list uses
	uncertain bool // the length is not known
}

// Items yields the elements.
func (l *List) Items(yield func(Value) bool) {
	for _, item := range l.items {
		if !yield(item.value) {
			return
		}
	}
}

// A Map is a map, or an array or slice whose elements are set by index.
type Map struct {
	Span
	Type ir.Type
	// Open is why the map may have entries that cannot be seen, or nil.
	Open *Unknown

	keys []Value
	record
	length        int64 // of an array or slice; negative if it is not known
	hasUnknownKey bool
}

// IsIndexed reports whether the map stands for an array or slice.
func (m *Map) IsIndexed() bool { return m.Type.Kind == ir.Array || m.Type.Kind == ir.Slice }

// Entries yields the keys and values in the order in which they were added.
func (m *Map) Entries(yield func(key, value Value) bool) {
	for i, key := range m.keys {
		value := m.cells[m.names[i]].value
		if _, absent := value.(Absent); !absent && !yield(key, value) {
			return
		}
	}
}

// A Func is a function, a function literal or a bound method.
type Func struct {
	Span
	Name       string         // empty for a literal
	Key        string         // the same for all values of one function
	Definition *ir.Definition // nil if the source cannot be seen
	// Wraps is not nil if a call of Name made this function. It holds that
	// call's function arguments, and Arguments its constant ones.
	Wraps     []*Func
	Arguments []*Scalar

	receiver Value
	captured *frame
	wasRun   bool
}

// IsBound reports whether the function is a method with its receiver.
func (f *Func) IsBound() bool { return f.receiver != nil }

// A Choice is a value that depends on conditions.
type Choice struct {
	Span
	Options []Option
}

// An Option is a value and the condition under which it holds, if any.
type Option struct {
	Value Value
	Guard string
}

// Options returns the values that v may be, leaving out [Absent].
func Options(v Value) []Option {
	var options []Option
	for _, option := range allOptions(v) {
		if _, absent := option.Value.(Absent); !absent {
			options = append(options, option)
		}
	}
	return options
}

func allOptions(v Value) []Option {
	if choice, ok := v.(*Choice); ok {
		return choice.Options
	}
	return []Option{{Value: v}}
}

// And joins two conditions, of which either may be empty.
func And(a, b string) string {
	if a == "" || b == "" || a == b {
		return cmp.Or(a, b)
	}
	if len(a)+len(b) > maxGuardBytes {
		return b // the innermost test tells most
	}
	return bracketed(a) + " && " + bracketed(b)
}

func bracketed(condition string) string {
	if strings.Contains(condition, "||") {
		return "(" + condition + ")"
	}
	return condition
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

type pointer struct {
	Span
	target *cell
}

type tuple struct {
	Span
	values []Value
}

// A cell is a place that holds a value.
type cell struct {
	value Value
	born  int    // the epoch in which its container was made
	owner *frame // of a local variable
}
