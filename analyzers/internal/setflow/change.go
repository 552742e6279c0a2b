package setflow

import (
	"go/ast"
	"go/types"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/settype"
)

type changeKey struct {
	at    ast.Node
	input int
	path  string
}

// change records a change. A later round of a loop knows more, so it replaces the targets.
func (w *walker) change(key changeKey, change Change) {
	if w.now == nil {
		return
	}
	change.At, change.Targets = key.at, w.settled(change.Targets)
	change.InLoop, change.Conditional, change.Deferred = len(w.loops) > 0, w.branches > 0, w.deferred
	if !change.Bulk {
		change.Operands = value(change.Operands).union(w.ranged)
	}
	w.work += len(w.fn.Changes)
	recorded := w.changes[key]
	if recorded == nil {
		for _, target := range change.Targets {
			change.Before |= w.now.reads[target.Place]
		}
		recorded = new(Change)
		w.changes[key] = recorded
		w.fn.Changes = append(w.fn.Changes, recorded)
	} else {
		change.Before, change.After, change.StaleCopy = recorded.Before, recorded.After, recorded.StaleCopy
	}
	*recorded = change
	w.now.record(recorded)
}

// markUndone finds the pairs of changes of which one takes the other back.
func markUndone(changes []*Change) {
	type edit struct {
		place   Place
		op      settype.Op
		members string
	}
	made := map[edit][]*Change{}
	for _, change := range changes {
		for _, target := range change.Targets {
			key := edit{target.Place, change.Op, members(change.At)}
			made[key] = append(made[key], change)
		}
	}
	for key, same := range made {
		undone := key.op == settype.Toggle && len(same) > 1
		if key.op == settype.Grow || key.op == settype.Shrink {
			key.op = settype.Grow + settype.Shrink - key.op
			undone = len(made[key]) > 0
		}
		for _, change := range same {
			change.Undone = change.Undone || undone
		}
	}
}

// members returns the text of what a change adds or removes.
func members(change ast.Node) string {
	switch change := change.(type) {
	case *ast.CallExpr:
		if len(change.Args) > 0 {
			return types.ExprString(change.Args[len(change.Args)-1])
		}
	case *ast.AssignStmt:
		if entry, ok := change.Lhs[0].(*ast.IndexExpr); ok {
			return types.ExprString(entry.Index)
		}
	}
	return ""
}
