package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
)

const (
	maxListLength  = 1 << 18
	maxListedArray = 1 << 16 // the longest sparse array that is spelled out to range over it
)

// NewList returns a slice of the given elements.
func (in *Interp) NewList(span Span, items ...Value) *List {
	return in.appended(&List{Span: span, Type: ir.Type{Kind: ir.Slice}}, items...)
}

func (in *Interp) listLiteral(node *ir.Node) Value {
	if node.Type.Kind == ir.Array && len(node.Kids) == 0 || node.Type.Kind == ir.Missing && len(node.Kids) == 0 {
		return in.newMap(node, node.Type)
	}
	list := in.NewList(in.span(node), in.evalAll(node.Kids)...)
	list.Type = node.Type
	return list
}

// appended shares storage as append does, but never overwrites another list's elements.
func (in *Interp) appended(list *List, items ...Value) *List {
	longer := *list
	if longer.used == nil || *longer.used != len(longer.items) {
		in.spend(len(longer.items) / 16)
		longer.items, longer.used = slices.Clone(longer.items), new(int)
	}
	if len(longer.items)+len(items) > maxListLength {
		in.spend(maxEntrySteps)
	}
	if !in.spend(len(items)) {
		return &longer
	}
	for _, item := range items {
		markRow(item)
		longer.uncertain = longer.uncertain || mayBeAbsent(item)
		longer.items = append(longer.items, in.newCell(item))
	}
	*longer.used = len(longer.items)
	return &longer
}

func markRow(element Value) {
	if row, ok := element.(*Struct); ok {
		row.isRow = true
	}
}

func mayBeAbsent(v Value) bool {
	choice, ok := v.(*Choice)
	return ok && len(Options(choice)) < len(choice.Options)
}

// asList returns the elements of a slice or array in order, or nil for any
// other value. An element that was never set is the zero of a type.
func (in *Interp) asList(v Value, element ir.Type) *List {
	switch v := v.(type) {
	case *List:
		return v
	case Nil:
		return &List{Span: v.Span, Type: ir.Type{Kind: ir.Slice}}
	case *Map:
		if v.Type.Kind == ir.Missing && len(v.keys) == 0 {
			return in.NewList(v.Span)
		}
		if !v.IsIndexed() || v.Open != nil || v.length > maxListedArray || v.length < 0 {
			return nil
		}
		items := make([]Value, v.length)
		for i := range items {
			if c := v.cells[identity(&Scalar{Kind: ir.Int, Int: int64(i)}, 0)]; c != nil {
				items[i] = c.value
			} else {
				items[i] = in.zero(&ir.Node{}, element)
			}
		}
		return in.NewList(v.Span, items...)
	}
	return nil
}

// Elements returns the elements of a slice or array, and false for any other value.
func (in *Interp) Elements(v Value) ([]Value, bool) {
	list := in.asList(deref(v), ir.Type{})
	if list == nil {
		return nil, false
	}
	return slices.Collect(list.Items), true
}

func (in *Interp) newMap(node *ir.Node, t ir.Type) *Map {
	return &Map{Span: in.span(node), Type: t, record: record{born: in.epoch}, length: t.Len}
}

func (in *Interp) mapLiteral(node *ir.Node) *Map {
	made := in.newMap(node, node.Type)
	for pair := range slices.Chunk(node.Kids, 2) {
		in.put(made, in.eval(pair[0]), in.eval(pair[1]))
	}
	return made
}

func (in *Interp) cloneMap(original *Map) *Map {
	clone := &Map{Span: original.Span, Type: original.Type, Open: original.Open, record: record{born: in.epoch}, length: original.length}
	for key, value := range original.Entries {
		in.put(clone, key, value)
	}
	return clone
}

// maxKeyDepth bounds the nesting of a struct or array that is a map's key.
const maxKeyDepth = 4

// identity returns text that is equal for equal keys, or "" if the key is not known.
func identity(key Value, depth int) string {
	if atom := Atom(key); atom != nil {
		return "=" + atom.Identity()
	}
	var parts []string
	switch key := key.(type) {
	case *Struct:
		for name, value := range key.Fields {
			parts = append(parts, name, innerIdentity(value, depth))
		}
	case *List:
		for value := range key.Items {
			parts = append(parts, innerIdentity(value, depth))
		}
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.Join(parts, "\x00,")
}

func innerIdentity(part Value, depth int) string {
	if depth >= maxKeyDepth {
		return ""
	}
	return identity(part, depth+1)
}

func (in *Interp) put(entries *Map, key, value Value) {
	if choice, ok := key.(*Choice); ok {
		in.each(choice, func(option Value) Value { in.put(entries, option, value); return Nil{} })
		return
	}
	in.spend(1)
	markRow(value)
	name := identity(key, 0)
	if name == "" {
		name, entries.hasUnknownKey = "?"+strconv.Itoa(len(entries.keys)), true
	}
	if entries.cells[name] == nil {
		entries.keys = append(entries.keys, key)
	}
	in.set(entries.cell(name, absent), value)
	if index, ok := key.(*Scalar); ok && entries.IsIndexed() && entries.length >= 0 {
		if entries.length = max(entries.length, index.Int+1); index.Kind != ir.Int {
			entries.length = -1
		}
	}
}

func (in *Interp) storeElement(target *ir.Node, collection, key, value Value) {
	switch collection := deref(collection).(type) {
	case *Choice:
		in.each(collection, func(option Value) Value { in.storeElement(target, option, key, value); return Nil{} })
	case *Map:
		in.put(collection, key, value)
	case *List:
		markRow(value)
		if c := collection.at(key); c != nil {
			in.set(c, value)
			return
		}
		for _, c := range collection.items {
			in.spend(1)
			in.set(c, in.derived(target, "an element that is assigned by an unknown index", key))
		}
	}
}

func (l *List) at(key Value) *cell {
	if index, ok := key.(*Scalar); ok && index.Kind == ir.Int && !l.uncertain && 0 <= index.Int && index.Int < int64(len(l.items)) {
		return l.items[index.Int]
	}
	return nil
}

// lookup returns an element, and whether a map has it.
func (in *Interp) lookup(node *ir.Node, collection, key Value) (value, found Value) {
	unknown := func() Value { return in.derived(node, "this element", collection, key) }
	if choice, ok := key.(*Choice); ok {
		return in.each(choice, func(option Value) Value { value, _ := in.lookup(node, collection, option); return value }), unknown()
	}
	if entries, ok := collection.(*Map); ok && in.now > 0 && Atom(key) == nil && entries.Open == nil && len(entries.keys) > 0 {
		var options []Option // a selector that looks its target up may return any of them
		for _, value := range entries.Entries {
			options = append(options, Option{Value: value})
		}
		return in.merge(options), unknown()
	}
	switch collection := deref(collection).(type) {
	case Nil:
		return in.zero(node, node.Type), boolean(false)
	case *List:
		if c := collection.at(key); c != nil {
			return namedByKey(c.value, key), boolean(true)
		}
	case *Map:
		if value, known := in.entry(node, collection, key); value != nil && known {
			return namedByKey(value, key), boolean(true)
		} else if value != nil {
			return value, unknown()
		} else if known {
			return in.zero(node, node.Type), boolean(false)
		}
	case *Scalar:
		index, ok := key.(*Scalar)
		if ok && collection.Kind == ir.String && !collection.IsOpaque() && index.Kind == ir.Int && 0 <= index.Int && index.Int < int64(len(collection.Text)) {
			return in.integer(in.span(node), int64(collection.Text[index.Int]), ""), boolean(true)
		}
	}
	if scalar, ok := key.(*Scalar); ok && scalar.Name != "" && node.Kids[0].Op == ir.Global && in.program.Definition(node.Kids[0].Ref) == nil && node.Type.Kind == ir.String {
		return opaqueString(scalar), unknown() // a table of names, such as protobuf's
	}
	return unknown(), unknown()
}

// entry returns a map's value for a key, or nil, and whether it is certain that the key is or is not there.
func (in *Interp) entry(node *ir.Node, entries *Map, key Value) (value Value, known bool) {
	name := identity(key, 0)
	if name == "" {
		return nil, false
	}
	if c := entries.cells[name]; c != nil {
		if mayBeAbsent(c.value) {
			return in.merge(append(Options(c.value), Option{Value: in.zero(node, node.Type)})), false
		}
		if _, deleted := c.value.(Absent); !deleted {
			return c.value, true
		}
	}
	if entries.IsIndexed() && (node.Type.Kind == ir.Array || node.Type.Kind == ir.Struct) {
		element := in.zero(node, node.Type) // it may be written in place
		in.put(entries, key, element)
		return element, true
	}
	return nil, entries.Open == nil && !entries.hasUnknownKey
}

// namedByKey gives the text in a table of names the identifier that it is looked up by.
func namedByKey(value, key Value) Value {
	text, isScalar := value.(*Scalar)
	origin, hasName := key.(*Scalar)
	if isScalar && hasName && text.Kind == ir.String && text.Name == "" && origin.Name != "" && origin.Enum != "" {
		return text.namedAs(origin)
	}
	return value
}

func (in *Interp) reslice(node *ir.Node) Value {
	operand, low, high := deref(in.eval(node.Kids[0])), in.eval(node.Kids[1]), in.eval(node.Kids[2])
	if node.Kids[1].Op == ir.None && node.Kids[2].Op == ir.None {
		return operand
	}
	if text, ok := operand.(*Scalar); ok && text.Kind == ir.String && !text.IsOpaque() {
		if from, to, ok := bounds(low, high, len(text.Text)); ok {
			return &Scalar{Span: in.span(node), Kind: ir.String, Text: text.Text[from:to]}
		}
	}
	if list := in.asList(operand, ir.Type{}); list != nil && !list.uncertain {
		if from, to, ok := bounds(low, high, len(list.items)); ok {
			return &List{Span: list.Span, Type: list.Type, items: list.items[from:to]}
		}
	}
	return in.derived(node, "this slice", operand, low, high)
}

func bounds(low, high Value, length int) (from, to int64, ok bool) {
	limits := [2]int64{0, int64(length)}
	for i, limit := range []Value{low, high} {
		if number, ok := limit.(*Scalar); ok && number.Kind == ir.Int {
			limits[i] = number.Int
		} else if _, omitted := limit.(Nil); !omitted {
			return 0, 0, false
		}
	}
	return limits[0], limits[1], 0 <= limits[0] && limits[0] <= limits[1] && limits[1] <= int64(length)
}
