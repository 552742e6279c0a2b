package setflow

import (
	"go/ast"
	"go/types"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/settype"
)

// dereference evaluates *p as a value, which is a shallow copy.
func (w *walker) dereference(expr *ast.StarExpr) value {
	return w.copyOf(w.eval(expr.X), w.info.TypeOf(expr), expr, true)
}

// copyOf returns what a copy of a value refers to. byStar says that it was made by dereference.
func (w *walker) copyOf(v value, t types.Type, at ast.Expr, byStar bool) value {
	if t == nil || len(v) == 0 {
		return v
	}
	family := w.Types.Of(t)
	_, isStruct := t.Underlying().(*types.Struct)
	_, isArray := t.Underlying().(*types.Array)
	switch {
	case isArray && family != settype.None:
		return madeAt(Fresh, at)
	case !isStruct:
		return v
	case family != settype.None:
		return w.copyOfSet(v, at, byStar || family != settype.Own && family != settype.Listed)
	case !w.Types.Holds(t) || !v.shared():
		return v
	}
	copied := madeAt(Fresh, at)
	w.copyFields(copied[0].Place, v, t, at, byStar)
	return copied
}

// copyFields gives the fields of a struct's copy what those of the original refer to.
func (w *walker) copyFields(copied Place, v value, t types.Type, at ast.Expr, byStar bool) {
	fields := structOf(t)
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if !w.Types.Holds(field.Type()) {
			continue
		}
		content, _ := w.follow(v, t, []int{i}, at)
		if w.hasArraySet(field.Type()) {
			if structOf(field.Type()) != nil {
				w.copyFields(copied.child("."+field.Name()), content, field.Type(), at, byStar)
			}
			continue
		}
		if byStar && w.Types.Of(field.Type()) != settype.None {
			content = w.copyOfSet(content, at, true)
		}
		w.now.heap[copied.child("."+field.Name())] = content
	}
}

// copyArrays returns what a value refers to once it has been passed or loaded: the sets in it that
// are arrays, as a uint256.Int is, have become copies.
func (w *walker) copyArrays(v value, t types.Type, at ast.Expr) value {
	if !w.hasArraySet(t) {
		return v
	}
	return w.copyOf(v, t, at, false)
}

func (w *walker) hasArraySet(t types.Type) bool {
	if t == nil {
		return false
	}
	switch shape := t.Underlying().(type) {
	case *types.Array:
		return w.Types.Of(t) != settype.None
	case *types.Struct:
		for field := range shape.Fields() {
			if w.Types.Holds(field.Type()) && w.hasArraySet(field.Type()) {
				return true
			}
		}
	}
	return false
}

// nameOf returns a stand-in for the identifier that declares a variable.
func nameOf(variable *types.Var) *ast.Ident {
	return &ast.Ident{NamePos: variable.Pos(), Name: variable.Name()}
}

// copyOfSet marks a value as a shallow copy, unless it is a temporary that nothing else refers to.
func (w *walker) copyOfSet(v value, at ast.Expr, meantAsCopy bool) value {
	return v.with(func(o *Origin) {
		if meantAsCopy && o.CopiedAt == nil && (o.Shared() || o.Kind == Fresh && o.Alias != nil) {
			o.CopiedAt = at
		}
	})
}

// wrap returns the set that is built around the given storage.
func (w *walker) wrap(storage value, expr, at ast.Expr) value {
	if w.storageFamily(expr) == settype.None && storage.shared() {
		return madeAt(Unknown, at) // a view of a buffer, not of another set
	}
	return w.copyOfSet(storage, at, w.familyOf(expr) == settype.None || w.familyOf(expr) == settype.PlainMap)
}
