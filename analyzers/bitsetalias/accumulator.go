package bitsetalias

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/setflow"
	"github.com/fsmaudit/fsmaudit/analyzers/internal/settype"
)

// seededAccumulator objects when a loop folds stored sets into one of them.
func (c *checker) seededAccumulator(s suspect) *analysis.Diagnostic {
	if !s.target.Shared() || !s.InLoop || !s.isConsumed() || s.Op == settype.Overwrite {
		return nil
	}
	if s.target.Alias == nil || s.isUpkeep() {
		return nil
	}
	if !(s.target.First && s.combinesItsKind() || c.roleOf(s.fn) == actor && s.gathersOwnState()) {
		return nil
	}
	if s.isArgument() {
		if _, harmless := c.victims(s); harmless || destinationWords.In(s.fn.Inputs()[s.target.ID].Name()) {
			return nil
		}
	}
	return c.finding(s, "the accumulator starts as %s, not as a copy, so %s leaves its result in that stored value", s.name(), s.fn.Name())
}

// combinesItsKind reports whether the other operand comes from where the target came from.
func (s suspect) combinesItsKind() bool {
	return slices.ContainsFunc(s.Operands, func(o setflow.Origin) bool {
		return o.Place == s.target.Place || o.Kind == setflow.Getter && o.Via == s.target.Via && o.Path == s.target.Path
	}) ||
		!s.Bulk && s.Before != 0 // member by member, in a loop over another of them
}

// gathersOwnState recognises "total := m.base", to which other parts of m are added in order to
// hand the total on. In a query, the rule for queries sees this.
func (s suspect) gathersOwnState() bool {
	return s.Bulk && s.target.Kind == setflow.Input && !s.target.Indexed() && !s.isArgument() && s.isRenamed() &&
		s.After&(setflow.Used|setflow.Returned) != 0 && s.usesOwnState() && !s.usesArgument()
}

// reportSeededFields reports a running total that takes over the first stored value it is shown,
// and adds the later ones to that. The total must be known to outlive the call.
func (c *checker) reportSeededFields(fn *setflow.Func) {
	for _, store := range fn.Stores {
		seed := store.Origin
		// A bare argument, or the same field of another total, is as a rule handed over for good.
		if seed.Slot == "" && seed.Kind != setflow.Getter || seed.Slot == store.Slot || seed.CopiedAt != nil ||
			fn.InTest || fn.Replaces(seed.Place) || c.roleOf(fn) == destructive {
			continue
		}
		i := slices.IndexFunc(fn.Changes, func(change *setflow.Change) bool {
			return change.Bulk && change.Op != settype.Overwrite && !change.Touches(seed.Place) &&
				slices.ContainsFunc(change.Targets, func(o setflow.Origin) bool { return o.Shared() && o.Slot == store.Slot }) &&
				slices.ContainsFunc(change.Operands, func(o setflow.Origin) bool { return o.Place == seed.Place })
		})
		if i >= 0 {
			c.pass.Report(analysis.Diagnostic{
				Pos: store.Value.Pos(), End: store.Value.End(),
				Message: fmt.Sprintf("the accumulator %s starts as %s, not as a copy, so later calls change that stored value",
					store.Slot, types.ExprString(store.Value)),
				Related:        changeNotes(store.Slot, fn.Changes[i:i+1]),
				SuggestedFixes: c.cloneOf(store.Value),
			})
		}
	}
}
