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
	fields, isStruct := t.Underlying().(*types.Struct)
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
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if !w.Types.Holds(field.Type()) {
			continue
		}
		content, _ := w.follow(v, t, []int{i}, at)
		if w.Types.Of(field.Type()) == settype.Uint256 {
			content = w.copyOf(content, field.Type(), at, false)
		}
		if byStar && w.Types.Of(field.Type()) != settype.None {
			content = w.copyOfSet(content, at, true)
		}
		w.now.heap[copied[0].child("."+field.Name())] = content
	}
	return copied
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
