package bitsetalias

import (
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
