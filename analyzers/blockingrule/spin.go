package blockingrule

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/syntax"
	"github.com/fsmaudit/fsmaudit/analyzers/internal/trace"
)

// maxQueryDepth bounds how deep helpers are read to see that they change nothing.
const maxQueryDepth = 3

// queryWords name the methods, of unknown body, that only report a state.
var queryWords = syntax.NewLexicon("is done ready finished complete completed alive running closed stopped")

// spins reports whether a loop can repeat, yet does nothing that could end it.
// One that sleeps is reported for its sleep.
func (f waitFinder) spins(loop *ast.ForStmt) bool {
	if loop.Post != nil || endsByLeaving(loop.Body.List, true) {
		return false
	}
	return (loop.Cond == nil || f.isInert(loop.Cond, 0)) && f.isInert(loop.Body, 0)
}

func endsByLeaving(body []ast.Stmt, byBreak bool) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok == token.GOTO || last.Tok == token.BREAK && (byBreak || last.Label != nil)
	case *ast.IfStmt:
		return last.Else != nil && endsByLeaving(last.Body.List, byBreak) && endsByLeaving([]ast.Stmt{last.Else}, byBreak)
	case *ast.BlockStmt:
		return endsByLeaving(last.List, byBreak)
	}
	return false
}

// isInert reports whether code only looks at state, apart from what it does on its way out.
func (f waitFinder) isInert(code ast.Node, depth int) bool {
	inert := true
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			if depth == 0 && node != code && endsByLeaving(node.List, false) {
				return false
			}
		case *ast.SelectStmt:
			inert = inert && f.onlyPolls(node, depth)
			return false
		case *ast.AssignStmt:
			inert = inert && node.Tok == token.DEFINE
		case *ast.UnaryExpr:
			inert = inert && node.Op != token.ARROW
		case *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt, *ast.RangeStmt:
			inert = false
		case *ast.CallExpr:
			inert = inert && f.isQuery(node, depth)
		}
		return inert
	})
	return inert
}

// onlyPolls reports whether a select leaves when it hears something, and otherwise goes on.
func (f waitFinder) onlyPolls(choice *ast.SelectStmt, depth int) (hasDefault bool) {
	for _, clause := range choice.Body.List {
		clause := clause.(*ast.CommClause)
		leaves := endsByLeaving(clause.Body, false)
		if clause.Comm != nil && !leaves {
			return false
		}
		if clause.Comm == nil {
			hasDefault = (!leaves || depth > 0) && f.isInert(&ast.BlockStmt{List: clause.Body}, depth)
		}
	}
	return hasDefault
}

func (f waitFinder) isQuery(call *ast.CallExpr, depth int) bool {
	if syntax.IsConversion(f.Info, call) || syntax.IsBuiltin(f.Info, call, "len", "cap", "min", "max") {
		return true
	}
	callee := syntax.Callee(f.Info, call)
	if callee == nil {
		return false
	}
	if helper := f.Func(callee); helper != nil {
		return depth < maxQueryDepth && f.isInert(helper.Decl.Body, depth+1)
	}
	return trace.IsMember(callee, "runtime", "Gosched") ||
		trace.IsMember(callee, "sync", "Lock", "Unlock", "RLock", "RUnlock") ||
		trace.IsMember(callee, "context", "Err", "Done") ||
		trace.IsMember(callee, "time", "Now", "Since", "Until", "Before", "After", "Sub") ||
		syntax.PackagePath(callee) == "sync/atomic" && strings.HasPrefix(callee.Name(), "Load") ||
		len(call.Args) == 0 && callee.Signature().Results().Len() == 1 && queryWords.Starts(callee.Name())
}
