// Package code answers questions about the syntax of one type-checked package,
// which may have type errors.
package code

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// A Package indexes a package's functions and references, on first use.
type Package struct {
	Fset  *token.FileSet
	Types *types.Package
	Info  *types.Info
	Root  inspector.Cursor

	funcs     []*Func
	sorted    []*Func // by token.Pos, whose order across files varies from run to run
	byObject  map[*types.Func]*Func
	constants map[*types.TypeName][]*types.Const
	fixed     map[*types.Var]ast.Expr
	standIns  map[*types.Var]*types.Const
	carried   map[[2]*types.TypeName]*types.Var // by struct and enum
	api       *api
	callers   map[*Func][]*Func
	uses      map[types.Object][]inspector.Cursor
	// dispatched holds the names of the methods that are used through an interface.
	dispatched map[string]bool
}

// A Func is a declared function, or a function literal outside any other function.
type Func struct {
	Name      string
	Object    *types.Func // nil for a literal
	Signature *types.Signature
	Body      *ast.BlockStmt
	Cursor    inspector.Cursor
}

// Node returns the function's declaration or literal.
func (f *Func) Node() ast.Node { return f.Cursor.Node() }

// Receiver returns the type that the function is a method of, or nil.
func (f *Func) Receiver() *types.TypeName {
	if recv := f.Signature.Recv(); recv != nil {
		return TypeName(recv.Type())
	}
	return nil
}

// FullName returns the function's name, after its receiver's if it has one.
func (f *Func) FullName() string {
	if receiver := f.Receiver(); receiver != nil {
		return receiver.Name() + "." + f.Name
	}
	return f.Name
}

// OnlyResult returns the x of a function whose whole body is return x. For any other, and for nil, it returns nil.
func (f *Func) OnlyResult() ast.Expr {
	if f == nil || len(f.Body.List) != 1 {
		return nil
	}
	if only, ok := f.Body.List[0].(*ast.ReturnStmt); ok && len(only.Results) == 1 {
		return only.Results[0]
	}
	return nil
}

// Inputs returns the receiver, if there is one, and the parameters.
func Inputs(signature *types.Signature) []*types.Var {
	var inputs []*types.Var
	if recv := signature.Recv(); recv != nil {
		inputs = append(inputs, recv)
	}
	return slices.AppendSeq(inputs, signature.Params().Variables())
}

// Funcs returns the functions that have a body, in source order.
func (p *Package) Funcs() []*Func {
	if p.byObject != nil {
		return p.funcs
	}
	p.byObject = map[*types.Func]*Func{}
	p.Root.Inspect([]ast.Node{(*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)}, func(at inspector.Cursor) bool {
		switch node := at.Node().(type) {
		case *ast.FuncDecl:
			if object, ok := p.Info.Defs[node.Name].(*types.Func); ok && node.Body != nil {
				fn := &Func{object.Name(), object, object.Signature(), node.Body, at}
				p.byObject[object] = fn
				p.funcs = append(p.funcs, fn)
			}
		case *ast.FuncLit:
			if signature, ok := p.Info.TypeOf(node).(*types.Signature); ok {
				p.funcs = append(p.funcs, &Func{literalName(at), nil, signature, node.Body, at})
			}
		}
		return false
	})
	p.sorted = slices.SortedFunc(slices.Values(p.funcs), func(a, b *Func) int { return cmp.Compare(a.Body.Pos(), b.Body.Pos()) })
	return p.funcs
}

func literalName(literal inspector.Cursor) string {
	for spec := range literal.Enclosing((*ast.ValueSpec)(nil)) {
		return spec.Node().(*ast.ValueSpec).Names[0].Name
	}
	return "func"
}

// FuncOf returns the function that an object names, or nil if the package has no body for it.
func (p *Package) FuncOf(object types.Object) *Func {
	fn, ok := object.(*types.Func)
	if !ok || fn == nil || fn.Pkg() != p.Types {
		return nil
	}
	p.Funcs()
	return p.byObject[fn.Origin()]
}

// MethodOf returns a type's own or promoted function for a method of an interface, or nil.
func (p *Package) MethodOf(kind *types.TypeName, method *types.Func) *Func {
	found, _, _ := types.LookupFieldOrMethod(kind.Type(), true, method.Pkg(), method.Name())
	return p.FuncOf(found)
}

// FuncAt returns the function around a position, or nil.
func (p *Package) FuncAt(pos token.Pos) *Func {
	p.Funcs()
	funcs := p.sorted
	i := sort.Search(len(funcs), func(i int) bool { return funcs[i].Body.End() > pos })
	if i < len(funcs) && funcs[i].Node().Pos() <= pos {
		return funcs[i]
	}
	return nil
}

// Callee returns the function, method, builtin or variable that a call names, or nil.
func (p *Package) Callee(call *ast.CallExpr) types.Object {
	return origin(typeutil.Callee(p.Info, call))
}

// Uses returns the identifiers that refer to a variable, or to a function of
// this package or an accessor of another, in source order.
func (p *Package) Uses(object types.Object) []inspector.Cursor {
	if v, ok := object.(*types.Var); ok && IsLocal(v) {
		return p.localUses(v)
	}
	p.indexUses()
	return p.uses[object]
}

// Callers returns the functions that call fn by name, each once.
func (p *Package) Callers(fn *Func) []*Func {
	callers, ok := p.callers[fn]
	if ok || fn.Object == nil {
		return callers
	}
	for _, use := range p.Uses(fn.Object) {
		// The uses in one function are adjacent.
		if caller := p.FuncAt(use.Node().Pos()); caller != nil && p.IsCalled(use) && (len(callers) == 0 || callers[len(callers)-1] != caller) {
			callers = append(callers, caller)
		}
	}
	p.callers[fn] = callers
	return callers
}

// IsDispatched reports whether a method may be called through an interface.
func (p *Package) IsDispatched(fn *Func) bool {
	p.indexUses()
	return fn.Signature.Recv() != nil && p.dispatched[fn.Name]
}

func (p *Package) localUses(v *types.Var) []inspector.Cursor {
	fn := p.FuncAt(v.Pos())
	if fn == nil {
		return nil
	}
	var uses []inspector.Cursor
	for at := range fn.Cursor.Preorder((*ast.Ident)(nil)) {
		if id := at.Node().(*ast.Ident); id.Name == v.Name() && p.Info.ObjectOf(id) == v {
			uses = append(uses, at)
		}
	}
	return uses
}

func (p *Package) indexUses() {
	if p.uses != nil {
		return
	}
	p.callers = map[*Func][]*Func{}
	p.uses, p.dispatched = map[types.Object][]inspector.Cursor{}, map[string]bool{}
	for file := range p.Root.Children() {
		p.indexFile(file, p.InTest(file.Node().Pos()))
	}
}

// InTest reports whether a position is in a test file.
func (p *Package) InTest(pos token.Pos) bool {
	file := p.Fset.File(pos)
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

func (p *Package) indexFile(file inspector.Cursor, isTest bool) {
	for at := range file.Preorder((*ast.Ident)(nil)) {
		object := p.Info.Uses[at.Node().(*ast.Ident)]
		// Tests put objects in any state they like, which is no part of the machine.
		if isTest && object != nil && !p.InTest(object.Pos()) {
			continue
		}
		switch object := object.(type) {
		case *types.Func:
			if object.Pkg() != p.Types && !mayAccessState(object.Name()) {
				continue
			}
			p.uses[object.Origin()] = append(p.uses[object.Origin()], at)
			if IsAbstract(object) {
				p.dispatched[object.Name()] = true
			}
		case *types.Var:
			if !IsLocal(object) {
				p.uses[object.Origin()] = append(p.uses[object.Origin()], at)
			}
		}
	}
}

// Object returns what an identifier or selector names, or nil.
func (p *Package) Object(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return origin(p.Info.ObjectOf(expr))
	case *ast.SelectorExpr:
		return origin(p.Info.Uses[expr.Sel])
	}
	return nil
}

// Var returns the variable or field that an identifier or selector names, or nil.
func (p *Package) Var(expr ast.Expr) *types.Var {
	v, _ := p.Object(expr).(*types.Var)
	return v
}

// Const returns the constant that an expression names, conversions aside, or nil.
func (p *Package) Const(expr ast.Expr) *types.Const {
	expr = p.Unconvert(expr)
	// An enum that is stored as text is written Running.String().
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 0 {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "String" {
			expr = method.X
		}
	}
	object := p.Object(expr)
	if v, ok := object.(*types.Var); ok {
		return p.standInConst(v)
	}
	named, _ := object.(*types.Const)
	if named == nil || named.Pkg() == nil {
		return nil
	}
	return named
}

// Unconvert strips parentheses and conversions.
func (p *Package) Unconvert(expr ast.Expr) ast.Expr {
	for {
		expr = ast.Unparen(expr)
		call, ok := expr.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 || !p.Info.Types[call.Fun].IsType() {
			return expr
		}
		expr = call.Args[0]
	}
}

// TypeOf returns an expression's type, which is invalid, not nil, where it is not known.
func (p *Package) TypeOf(expr ast.Expr) types.Type {
	if t := p.Info.TypeOf(expr); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

func origin(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Var:
		return object.Origin()
	case *types.Func:
		return object.Origin()
	}
	return object
}
