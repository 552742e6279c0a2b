package inferred

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/inferred/code"
)

// stagedField returns the field in which code leaves the next state for
// x.state = x.next to take, or nil. A field for the state to return to after a
// detour is none: it is taken in one state only, or set along with the state.
func stagedField(pkg *code.Package, state *types.Var) *types.Var {
	if !state.IsField() {
		return nil
	}
	var staged *types.Var
	setsConstant := map[*code.Func]bool{}
	for _, use := range pkg.Uses(state) {
		reference := pkg.Reference(use)
		given := code.Assigned(reference)
		target, isSelector := reference.Node().(*ast.SelectorExpr)
		if given == nil || !isSelector {
			continue
		}
		if fn := pkg.FuncAt(given.Pos()); fn != nil && pkg.Const(given) != nil && !isInitializer(fn) && !isReset(fn) {
			setsConstant[fn] = true
		}
		source, ok := given.(*ast.SelectorExpr)
		next := pkg.Var(given)
		if !ok || next == nil || next == state || !code.HasWord(next.Name(), "next", "pending") || types.ExprString(source.X) != types.ExprString(target.X) {
			continue
		}
		if isInOneState(pkg, reference, state) {
			return nil
		}
		staged = next
	}
	if staged == nil || slices.ContainsFunc(pkg.Uses(staged), func(use inspector.Cursor) bool {
		return pkg.MayWrite(use) && setsConstant[pkg.FuncAt(use.Node().Pos())]
	}) {
		return nil
	}
	return staged
}

// isInOneState reports whether code stands in a switch on the state, or under a comparison of it with a constant.
func isInOneState(pkg *code.Package, at inspector.Cursor, state *types.Var) bool {
	for around := range at.Enclosing((*ast.SwitchStmt)(nil), (*ast.IfStmt)(nil)) {
		if choice, ok := around.Node().(*ast.SwitchStmt); ok && pkg.Var(choice.Tag) == state {
			return true
		}
		for node := range around.Preorder((*ast.BinaryExpr)(nil)) {
			if test := node.Node().(*ast.BinaryExpr); test.Pos() < at.Node().Pos() && pkg.Var(test.X) == state && pkg.Const(test.Y) != nil {
				return true
			}
		}
	}
	return false
}

// withoutStaged drops the machines of the fields that only hold another's next state.
func withoutStaged(drafts []*draft) []*draft {
	staged := map[*types.Var]bool{}
	for _, d := range drafts {
		staged[d.staged] = d.staged != nil
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return staged[d.cell] })
}
