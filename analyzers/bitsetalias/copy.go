package bitsetalias

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/setflow"
	"github.com/fsmaudit/fsmaudit/analyzers/internal/settype"
	"github.com/fsmaudit/fsmaudit/analyzers/internal/syntax"
)

// changedCopy objects when a shallow copy is changed while its original is still needed.
func (c *checker) changedCopy(s suspect) *analysis.Diagnostic {
	copiedAt := s.target.CopiedAt
	if copiedAt == nil || s.Rebinds || s.fn.Replaces(s.target.Place) || s.changesOnlySign() {
		return nil
	}
	if !s.target.Shared() && s.After&setflow.Original == 0 {
		return nil
	}
	// What is copied back, as by "*z = t", has replaced the original.
	if slices.ContainsFunc(s.fn.Changes, func(other *setflow.Change) bool { return other.Rebinds && other.Touches(s.target.Place) }) {
		return nil
	}
	s.target.Source = nil
	finding := c.finding(s, "%s is a shallow copy that shares its storage, so changing it corrupts the original", types.ExprString(s.Expr))
	finding.Related = append(finding.Related, syntax.Note(copiedAt, "the copy is made here"))
	return finding
}

// changesOnlySign recognises x.Neg(x) and x.Abs(x), which leave a big number's digits alone.
func (s suspect) changesOnlySign() bool {
	call, ok := s.At.(*ast.CallExpr)
	if !ok || s.Family != settype.Big || s.Op == settype.Overwrite || s.Helper != nil {
		return false
	}
	name := syntax.CalledName(call).Name
	return name == "Neg" || name == "Abs" || name == "SetMode"
}

// cursorWords name a field that is meant to point at one of its neighbours.
var cursorWords = syntax.NewLexicon("cur curr current active selected head tail last latest target")

// reportShares reports one set that is stored in two fields which both change.
func (c *checker) reportShares(fn *setflow.Func) {
	for _, share := range fn.Shares {
		changes, otherChanges := c.changesTo(share.Slot), c.changesTo(share.OtherSlot)
		if len(changes) == 0 || len(otherChanges) == 0 || fn.InTest || c.roleOf(fn) == destructive {
			continue
		}
		if _, field, _ := strings.Cut(share.Slot, "."); share.Copied && cursorWords.In(field) {
			continue
		}
		finding := analysis.Diagnostic{
			Pos: share.Value.Pos(), End: share.Value.End(),
			Message:        fmt.Sprintf("every element of %s is the same value, so a change to one shows in all", strings.TrimSuffix(share.Slot, "[]")),
			Related:        changeNotes(share.Slot, changes),
			SuggestedFixes: c.cloneOf(share.Value),
		}
		if share.OtherSlot != share.Slot {
			finding.Message = fmt.Sprintf("%s and %s hold the same value and both are changed in place, so a change to one shows in the other", share.OtherSlot, share.Slot)
			finding.Related = append(changeNotes(share.OtherSlot, otherChanges), finding.Related...)
		}
		c.pass.Report(finding)
	}
}

// changesTo returns the changes that the package, tests aside, makes to a field's set.
func (c *checker) changesTo(slot string) []*setflow.Change {
	return slices.DeleteFunc(slices.Clone(c.bySlot[slot]), func(change *setflow.Change) bool { return c.funcOf[change].InTest })
}

func changeNotes(slot string, changes []*setflow.Change) []analysis.RelatedInformation {
	const maxNotes = 3
	var notes []analysis.RelatedInformation
	for _, change := range changes[:min(len(changes), maxNotes)] {
		notes = append(notes, syntax.Note(change.At, "%s is changed here", slot))
	}
	return notes
}
