// Package syntax answers the questions about typed syntax that several passes ask.
// All of it tolerates packages with type errors.
package syntax

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
)

// Analyzer's result is the package's [Index].
var Analyzer = &analysis.Analyzer{
	Name:             "fsmauditsyntax",
	Doc:              "index the functions of a package",
	Requires:         []*analysis.Analyzer{inspect.Analyzer},
	Run:              run,
	ResultType:       reflect.TypeFor[*Index](),
	RunDespiteErrors: true,
}

// Of returns the index for a pass that requires [Analyzer].
func Of(pass *analysis.Pass) *Index { return pass.ResultOf[Analyzer].(*Index) }

// An Index lists a package's functions. It is safe for concurrent use.
type Index struct {
	Info  *types.Info
	Root  inspector.Cursor
	Funcs []*Func // those with a body, in source order

	byObject map[*types.Func]*Func
	byDecl   map[*ast.FuncDecl]*Func
	uses     func() map[types.Object][]inspector.Cursor
}

// A Func is a declared function or method that has a body.
type Func struct {
	Object *types.Func
	Decl   *ast.FuncDecl
	Cursor inspector.Cursor // at Decl
	InTest bool             // declared in a _test.go file
}

func run(pass *analysis.Pass) (any, error) {
	index := &Index{
		Info:     pass.TypesInfo,
		Root:     pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root(),
		byObject: map[*types.Func]*Func{},
		byDecl:   map[*ast.FuncDecl]*Func{},
	}
	index.uses = sync.OnceValue(index.findUses)
	for file := range index.Root.Children() {
		inTest := strings.HasSuffix(pass.Fset.File(file.Node().(*ast.File).FileStart).Name(), "_test.go")
		for child := range file.Children() {
			decl, ok := child.Node().(*ast.FuncDecl)
			if !ok || decl.Body == nil {
				continue
			}
			if object, ok := pass.TypesInfo.Defs[decl.Name].(*types.Func); ok && object.Type() != nil {
				fn := &Func{Object: object, Decl: decl, Cursor: child, InTest: inTest}
				index.Funcs = append(index.Funcs, fn)
				index.byObject[object], index.byDecl[decl] = fn, fn
			}
		}
	}
	return index, nil
}

// Func returns the declaration of a function, or nil if the package has none.
func (x *Index) Func(object *types.Func) *Func {
	if object == nil {
		return nil
	}
	return x.byObject[object.Origin()]
}

// Called returns the function of this package that a call runs, or nil.
func (x *Index) Called(call *ast.CallExpr) *Func { return x.Func(Callee(x.Info, call)) }

// Enclosing returns the declared function around a node, or nil at package level.
func (x *Index) Enclosing(at inspector.Cursor) *Func {
	for decl := range at.Enclosing((*ast.FuncDecl)(nil)) {
		return x.byDecl[decl.Node().(*ast.FuncDecl)]
	}
	return nil
}

// Uses returns the identifiers that refer to a variable, field or function, in source order.
// The first call walks the whole package, so ask only about a candidate.
func (x *Index) Uses(object types.Object) []inspector.Cursor { return x.uses()[object] }

func (x *Index) findUses() map[types.Object][]inspector.Cursor {
	uses := map[types.Object][]inspector.Cursor{}
	for at := range x.Root.Preorder((*ast.Ident)(nil)) {
		switch object := x.Info.Uses[at.Node().(*ast.Ident)].(type) {
		case *types.Var:
			uses[object.Origin()] = append(uses[object.Origin()], at)
		case *types.Func:
			uses[object.Origin()] = append(uses[object.Origin()], at)
		}
	}
	return uses
}

// Name returns the function's name without its receiver.
func (f *Func) Name() string { return f.Object.Name() }

// Receiver returns the receiver of a method, or nil.
func (f *Func) Receiver() *types.Var { return f.Object.Signature().Recv() }

// Inputs returns the receiver, if any, and the parameters, in the order of [Operands].
func (f *Func) Inputs() []*types.Var {
	var inputs []*types.Var
	if receiver := f.Receiver(); receiver != nil {
		inputs = append(inputs, receiver)
	}
	for param := range f.Object.Signature().Params().Variables() {
		inputs = append(inputs, param)
	}
	return inputs
}
