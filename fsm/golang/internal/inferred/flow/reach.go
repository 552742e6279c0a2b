package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/inferred/code"
)

// How many callers up from a use of the cell the analysis starts.
const (
	writerLevels = 4
	readerLevels = 2
)

// A root is a function that is run for its own sake.
type root struct {
	fn *code.Func
	in *State // nil for any
}

// findFunctions works out which functions can matter, and the positions in them that do.
func (a *analysis) findFunctions() {
	var writers, readers list[*code.Func]
	for _, cell := range a.Cells {
		for _, use := range a.pkg.Uses(cell) {
			a.marks = append(a.marks, use.Node().Pos())
			switch fn := a.pkg.FuncAt(use.Node().Pos()); {
			case fn == nil:
				a.noteGlobalLiteral(use)
			case a.local, a.pkg.MayWrite(use):
				writers.add(fn)
			case a.canTell(fn):
				readers.add(fn)
			}
		}
	}
	if !a.local {
		for _, fn := range a.pkg.Funcs() {
			if len(writers.items) > 0 && a.isConstructor(fn) {
				writers.add(fn)
			}
		}
		a.outermost = a.addCallers(&writers, writerLevels, func(*code.Func) bool { return true })
		a.addCallers(&readers, readerLevels, a.canTell)
	}
	a.writerList, a.writers, a.readers = writers.items, writers.has, readers.has
	slices.Sort(a.marks)
}

// isConstructor reports whether a function is named as one that makes the cell's struct.
func (a *analysis) isConstructor(fn *code.Func) bool {
	results := fn.Signature.Results()
	return a.Owner != nil && results.Len() > 0 && code.TypeName(results.At(0).Type()) == a.Owner && code.StartsWithWord(fn.Name, "new")
}

// addCallers adds callers for some levels, and returns the last level.
func (a *analysis) addCallers(funcs *list[*code.Func], levels int, wanted func(*code.Func) bool) map[*code.Func]bool {
	done := 0
	for range levels {
		level := funcs.items[done:]
		done = len(funcs.items)
		for _, fn := range level {
			for _, use := range a.uses(fn) {
				a.marks = append(a.marks, use.Node().Pos())
				if caller := a.pkg.FuncAt(use.Node().Pos()); caller != nil && a.pkg.IsCalled(use) && wanted(caller) {
					funcs.add(caller)
				}
			}
		}
	}
	last := map[*code.Func]bool{}
	for _, fn := range funcs.items[done:] {
		last[fn] = true
	}
	return last
}

func (a *analysis) uses(fn *code.Func) []inspector.Cursor {
	if fn.Object == nil {
		return nil
	}
	return a.pkg.Uses(fn.Object)
}

// noteGlobalLiteral takes the initial state from a literal outside any function.
func (a *analysis) noteGlobalLiteral(use inspector.Cursor) {
	if given := code.Assigned(use); given != nil {
		a.globals = append(a.globals, given)
	}
}

// touches reports whether a node uses the cell or a function that can matter.
func (a *analysis) touches(node ast.Node) bool {
	i, _ := slices.BinarySearch(a.marks, node.Pos())
	return i < len(a.marks) && a.marks[i] < node.End()
}

// canTell reports whether a function can let its caller know the state: by a result, or by panicking.
func (a *analysis) canTell(fn *code.Func) bool {
	for result := range fn.Signature.Results().Variables() {
		if t := result.Type(); code.IsBool(t) || code.IsError(t) || a.isStateType(t) || !code.IsEnum(a.Type) && code.IsScalar(t) {
			return true
		}
	}
	return fn.Signature.Results().Len() == 0 && slices.ContainsFunc(fn.Body.List, func(s ast.Stmt) bool { return panicGuard(s) != nil })
}

// panicGuard returns the condition of an if statement that panics, or nil.
func panicGuard(statement ast.Stmt) ast.Expr {
	guard, ok := statement.(*ast.IfStmt)
	if !ok || len(guard.Body.List) == 0 {
		return nil
	}
	if last, ok := guard.Body.List[len(guard.Body.List)-1].(*ast.ExprStmt); ok {
		if call, ok := last.X.(*ast.CallExpr); ok && code.NeverReturns(call) {
			return guard.Cond
		}
	}
	return nil
}

// follows reports whether the body of a call is run.
func (a *analysis) follows(fn *code.Func, operands []value) bool {
	if a.writers[fn] && !a.local || a.readers[fn] {
		return true
	}
	for _, v := range operands {
		if v.kind == address || (v.copied || a.seen.has[v.state] && v.name != nil) && a.canTell(fn) {
			return true
		}
	}
	if results := fn.Signature.Results(); results.Len() > 0 {
		for result := range results.Variables() {
			if a.isStateType(result.Type()) {
				return a.Kinds != nil || code.IsEnum(a.Type) || a.namesStates(fn)
			}
		}
	}
	return false
}

// namesStates reports whether a function mentions a constant that may be a state.
func (a *analysis) namesStates(fn *code.Func) bool {
	names, ok := a.naming[fn]
	if ok {
		return names
	}
	for at := range fn.Cursor.Preorder((*ast.Ident)(nil)) {
		c := a.pkg.Const(at.Node().(*ast.Ident))
		if names = c != nil && a.isStateConstant(c); names {
			break
		}
	}
	a.naming[fn] = names
	return names
}

func (a *analysis) isStateConstant(c *types.Const) bool {
	if code.IsEnum(a.Type) && types.Identical(c.Type(), a.Type) {
		return true
	}
	state := a.constants[c.Val().ExactString()]
	return state != nil && state.Object == c || code.HasWord(c.Name(), "state", "status", "phase", "stage", "st")
}

func (a *analysis) isStateType(t types.Type) bool {
	if types.Identical(t, a.Type) {
		return true
	}
	// An atomic or a plain integer may hold an enum's values.
	return !code.IsEnum(a.Type) && a.enum != nil && code.TypeName(t) == a.enum
}

// roots returns the functions that can be called from where the analysis does not look.
func (a *analysis) roots() []root {
	var roots []root
	for _, fn := range a.writerList {
		if slices.ContainsFunc(a.Entries, func(e Entry) bool { return e.Func == fn }) {
			continue
		}
		uses := a.uses(fn)
		isOpen := a.local || len(uses) == 0 || a.outermost[fn] || a.isPublic(fn) || a.pkg.IsDispatched(fn) || a.statesItsContract(fn)
		for _, use := range uses {
			if state := a.tableKey(use); state != nil {
				roots = append(roots, root{fn, state})
			} else if !a.pkg.IsCalled(use) {
				isOpen = true
			}
		}
		if isOpen {
			roots = append(roots, root{fn, a.receiverState(fn)})
		}
	}
	return roots
}

func (a *analysis) isPublic(fn *code.Func) bool {
	return fn.Object != nil && fn.Object.Exported() && (a.pkg.Types.Name() != "main" || len(a.uses(fn)) == 0)
}

// receiverState returns the state that a function is a method of, or nil.
func (a *analysis) receiverState(fn *code.Func) *State {
	if receiver := fn.Receiver(); a.Kinds[receiver] {
		return a.typeState(receiver)
	}
	return nil
}

// statesItsContract reports whether a function panics in some states. The
// others are then its sources, whatever its present callers happen to allow.
func (a *analysis) statesItsContract(fn *code.Func) bool {
	takesState := slices.ContainsFunc(code.Inputs(fn.Signature), func(v *types.Var) bool { return a.isStateType(v.Type()) })
	return !takesState && slices.ContainsFunc(fn.Body.List, func(statement ast.Stmt) bool {
		condition := panicGuard(statement)
		return condition != nil && a.touches(condition)
	})
}

// tableKey returns the state under which a table of handlers lists a function, or nil.
func (a *analysis) tableKey(use inspector.Cursor) *State {
	reference := a.pkg.Reference(use)
	if reference.ParentEdgeKind() != edge.KeyValueExpr_Value {
		return nil
	}
	key := reference.Parent().Node().(*ast.KeyValueExpr).Key
	name := a.pkg.Const(key)
	if name == nil || !code.IsEnum(name.Type()) || !a.isStateType(name.Type()) {
		return nil
	}
	state := a.constantState(name.Val())
	a.admit(value{state: state, name: name})
	a.tests[key.Pos()] = true
	return state
}
