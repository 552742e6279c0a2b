package eval

import (
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
	"github.com/fsmaudit/fsmaudit/internal/words"
)

func (in *Interp) evalAll(nodes []*ir.Node) []Value {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		values[i] = in.eval(node)
	}
	return values
}

func (in *Interp) eval(node *ir.Node) Value {
	in.depth++
	defer func() { in.depth-- }()
	if in.depth > maxDepth {
		in.spend(maxEntrySteps)
	}
	if !in.spend(1) {
		return in.unknown(in.span(node), "code that takes too long to follow")
	}
	switch node.Op {
	case ir.Nil, ir.None:
		return Nil{in.span(node)}
	case ir.Zero:
		return in.zero(node, node.Type)
	case ir.Constant:
		return &Scalar{
			Span: in.span(node), Kind: node.Type.Kind, Text: node.Text, Int: node.Int,
			Type: node.Type.Name, Name: node.Name, Key: node.Ref, Enum: node.Type.Name,
		}
	case ir.Symbol:
		return symbol(in.span(node), node.Name, node.Ref, node.Type.Name)
	case ir.Local:
		if c := in.place(node); c != nil && !(in.isStale(c.born) && isVolatile(c.value)) {
			return c.value
		}
		return in.unknown(in.span(node), "the variable "+node.Name)
	case ir.Global:
		return in.readGlobal(node)
	case ir.Function:
		return &Func{Span: in.span(node), Name: node.Name, Key: node.Ref}
	case ir.Closure:
		return in.closure(node)
	case ir.Method:
		return in.method(node, in.eval(node.Kids[0]))
	case ir.Select:
		return in.field(node, in.eval(node.Kids[0]))
	case ir.Index:
		value, _ := in.lookup(node, in.eval(node.Kids[0]), in.eval(node.Kids[1]))
		return value
	case ir.Reslice:
		return in.reslice(node)
	case ir.Unary:
		return in.unary(node)
	case ir.Binary:
		return in.binary(node)
	case ir.Address:
		return in.address(node)
	case ir.Deref:
		return deref(in.eval(node.Kids[0]))
	case ir.Copy:
		return in.copied(in.eval(node.Kids[0]))
	case ir.Convert:
		return in.convert(node, in.eval(node.Kids[0]))
	case ir.Assert:
		return in.assert(node, in.eval(node.Kids[0]))
	case ir.Call:
		return in.call(node)
	case ir.Builtin:
		return in.made(node, in.builtin(node))
	case ir.StructLit:
		return in.made(node, in.NewStruct(in.span(node), node.Type.Name, node.Fields, in.evalAll(node.Kids)))
	case ir.MapLit:
		return in.made(node, in.mapLiteral(node))
	case ir.ListLit:
		return in.made(node, in.listLiteral(node))
	}
	return in.unknown(in.span(node), node.Text)
}

// isVolatile reports whether a value is like a counter, a flag or an empty queue, which are there to change.
func isVolatile(v Value) bool {
	if scalar, ok := v.(*Scalar); ok && scalar.Kind != ir.String {
		return scalar.Name == ""
	}
	length, known := lengthOf(v)
	return known && length == 0
}

func (in *Interp) made(node *ir.Node, collection Value) Value {
	if in.host != nil && node.Syntax() != nil {
		in.host.Made(node.Syntax(), collection)
	}
	return collection
}

func (in *Interp) zero(node *ir.Node, t ir.Type) Value {
	switch t.Kind {
	case ir.Int:
		return in.integer(in.span(node), 0, t.Name)
	case ir.String, ir.Bool:
		return &Scalar{Span: in.span(node), Kind: t.Kind, Type: t.Name, Enum: t.Name}
	case ir.Struct:
		return in.NewStruct(in.span(node), t.Name, nil, nil)
	case ir.Array:
		return in.newMap(node, t)
	case ir.Other:
		return in.unknown(in.span(node), "this value")
	}
	return Nil{in.span(node)}
}

// Constant returns the value of an integer type, with its constant's name if it has one.
func (in *Interp) Constant(span Span, value int64, typeKey string) *Scalar {
	return in.integer(span, value, typeKey)
}

// integer returns a number, named as the constant of its type that has the value.
func (in *Interp) integer(span Span, value int64, typeKey string) *Scalar {
	scalar := &Scalar{Span: span, Kind: ir.Int, Int: value, Type: typeKey, Enum: typeKey}
	if typeKey != "" {
		scalar.Name, scalar.Key = in.program.ConstantName(typeKey, value)
	}
	return scalar
}

func boolean(value bool) *Scalar { return &Scalar{Kind: ir.Bool, Int: int64(btoi(value))} }

func withName(scalar *Scalar, name, key string) *Scalar {
	named := *scalar
	named.Name, named.Key = name, key
	return &named
}

// roleWords are names that tell what a value is for, not which state or event it is.
var roleWords = words.NewSet(`from to src dst source dest destination target next current prev previous
	initial default first state status event trigger name id key value kind type label on`)

// isRole reports whether an identifier consists of role words alone.
func isRole(name string) bool { return roleWords.Trim(name) == "" }

func (in *Interp) readGlobal(node *ir.Node) Value {
	span, kind := in.span(node), node.Type.Kind
	definition := in.program.Definition(node.Ref)
	if definition == nil {
		if kind == ir.Map || kind == ir.Slice || kind == ir.Array || kind == ir.Bool || kind == ir.Other {
			return in.unknown(span, "the variable "+node.Name+", whose source is not read")
		}
		return symbol(span, node.Name, node.Ref, node.Type.Name)
	}
	if definition.Replaced {
		return in.unknown(span, "the variable "+node.Name+", which changes at run time")
	}
	switch value := in.global(definition).value.(type) {
	case *Scalar:
		read := *value
		if read.Span = span; read.Name == "" || !isRole(node.Name) {
			read.Name, read.Key = node.Name, node.Ref
		}
		return &read
	case *Struct:
		if value.name == "" {
			value.name, value.key = node.Name, node.Ref
		}
		return &Struct{span, value.Type, value.structState}
	case *Unknown:
		// A variable that is set once has one value, whatever that is.
		if kind == ir.Missing && definition.Body.Op == ir.Call && len(definition.Body.Kids) <= 2 ||
			node.Type.Name != "" && (kind == ir.Pointer || kind == ir.Struct || kind == ir.Interface) {
			value.name, value.key = node.Name, node.Ref
		}
		return value
	case *Func:
		if value.Name == "" {
			value.Name = node.Name
		}
		return value
	default:
		return value
	}
}

// Atom returns the scalar that a state or event is, or nil. A struct or
// pointer in a package-level variable counts as a symbol of that name.
func Atom(v Value) *Scalar {
	switch v := v.(type) {
	case *Scalar:
		return v
	case *pointer:
		state, _ := v.target.value.(*Scalar)
		return state
	case *Struct:
		if v.name != "" {
			return symbol(v.Span, v.name, v.key, v.Type)
		}
		if len(v.names) == 0 && v.Type != "" && !v.isAsserted {
			return symbol(v.Span, words.Unqualified(v.Type), v.Type, "")
		}
	case *Unknown:
		if v.name != "" {
			return symbol(v.Span, v.name, v.key, "")
		}
	}
	return nil
}

// NilAtom returns nil as a state, which it can be where states are interface values.
func NilAtom(v Nil) *Scalar {
	return &Scalar{Span: v.Span, Kind: ir.String, Text: "nil", Type: "nil", Name: "nil"}
}

func (in *Interp) convert(node *ir.Node, operand Value) Value {
	switch operand := operand.(type) {
	case *Choice:
		return in.each(operand, func(option Value) Value { return in.convert(node, option) })
	case *Scalar:
		converted, kind := *operand, node.Type.Kind
		switch {
		case kind == ir.Interface:
			return operand
		case kind == ir.String && operand.Kind == ir.Int:
			converted.Kind, converted.Text, converted.Int = ir.String, string(rune(operand.Int)), 0
		case kind != ir.Missing && operand.Kind != ir.Missing && kind != operand.Kind:
			return in.unknown(in.span(node), "this conversion")
		case kind == ir.Int && operand.Name == "" && operand.Kind == ir.Int:
			return in.integer(operand.Span, operand.Int, node.Type.Name)
		}
		if converted.Type = node.Type.Name; converted.Enum == "" {
			converted.Enum = node.Type.Name
		}
		return &converted
	case *List:
		if node.Type.Kind == ir.String {
			return in.unknown(in.span(node), "this conversion")
		}
	}
	return operand
}
