package code

import (
	"go/types"
	"slices"
)

// IsPublic reports whether other packages can call a function. They cannot call
// the exported method of an unexported type, unless the package's API shows
// that type or an interface in sight has such a method.
func (p *Package) IsPublic(fn *Func) bool {
	if fn.Object == nil || !fn.Object.Exported() || p.Types.Name() == "main" {
		return false
	}
	receiver := fn.Receiver()
	if receiver == nil || receiver.Exported() {
		return true
	}
	if p.api == nil {
		p.api = &api{shown: map[*types.TypeName]bool{}, methods: map[string]bool{}}
		p.api.survey(p.Types)
	}
	return p.api.shown[receiver] || p.api.methods[fn.Name]
}

// An api is what other packages can reach of one.
type api struct {
	shown   map[*types.TypeName]bool // by exported declarations, or by embedding
	methods map[string]bool          // of the interfaces in the package and its imports
}

func (a *api) survey(pkg *types.Package) {
	for _, from := range append(slices.Clone(pkg.Imports()), pkg) {
		for _, name := range from.Scope().Names() {
			object := from.Scope().Lookup(name)
			if from == pkg && object.Exported() {
				a.show(pkg, object.Type())
			}
			switch t := object.Type().Underlying().(type) {
			case *types.Interface:
				if from == pkg || object.Exported() {
					a.addMethods(t)
				}
			case *types.Struct:
				for field := range t.Fields() {
					if from == pkg && field.Embedded() {
						a.show(pkg, field.Type())
					}
				}
			}
		}
	}
}

func (a *api) addMethods(t *types.Interface) {
	for method := range t.Methods() {
		a.methods[method.Name()] = true
	}
}

// show notes the package's types that a value of a type leads to.
func (a *api) show(pkg *types.Package, t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			a.show(pkg, argument)
		}
		name := t.Origin().Obj()
		if a.shown[name] || name.Pkg() != pkg && !types.IsInterface(t) {
			return
		}
		a.shown[name] = true
		for method := range t.Origin().Methods() {
			if method.Exported() {
				a.show(pkg, method.Type())
			}
		}
		a.show(pkg, t.Origin().Underlying())
	case *types.Interface:
		a.addMethods(t)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				a.show(pkg, field.Type())
			}
		}
	case *types.Signature:
		for _, v := range slices.AppendSeq(Inputs(t), t.Results().Variables()) {
			a.show(pkg, v.Type())
		}
	case interface{ Elem() types.Type }:
		a.show(pkg, t.Elem())
	}
}
