package failsuccess

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/effect"
	"github.com/fsmaudit/fsmaudit/analyzers/internal/flow"
	"github.com/fsmaudit/fsmaudit/analyzers/internal/outcome"
	"github.com/fsmaudit/fsmaudit/analyzers/internal/syntax"
)

// A trial follows a body on the assumption that one of its outcomes is a failure.
type trial struct {
	*checker
	body    *body
	subject subject
	failure outcome.Assumption
	derived map[*types.Var]token.Pos // from where on each may reflect the outcome
	// The steps that a failure and a success can reach.
	onFailure, onSuccess map[ast.Node]bool
}

// A progress is what has happened on one path.
type progress struct {
	known    bool     // the outcome has its value
	test     ast.Expr // the first test of it
	seen     bool     // a test has found the failure, as err != nil does and errors.Is does not
	named    bool     // a test has picked this very failure, as in "case Failed"
	standing bool     // the record is made and not undone
	early    bool     // it was made before any test
	blind    bool     // a later branch depended on the outcome in some unknown way
	vouched  bool     // some other outcome was tested and was a success
	counted  bool     // the failure was recorded too, in the record's counterpart
	retry    ast.Node // where the failed task is sent again
}

func (c *checker) newTrial(b *body, s subject, failure outcome.Case) *trial {
	t := &trial{checker: c, body: b, subject: s, failure: outcome.Assumption{Term: s.Term, Case: failure}, derived: c.derived(b, s)}
	t.onFailure, t.onSuccess = t.reach(failure), t.reach(s.Of(outcome.Success)[0])
	return t
}

// reach returns the steps that may run while the outcome has a value.
func (t *trial) reach(value outcome.Case) map[ast.Node]bool {
	steps := map[ast.Node]bool{}
	given := outcome.Assumption{Term: t.subject.Term, Case: value}
	flow.Walker[bool]{
		Step: func(known bool, step ast.Node) (bool, bool) {
			if known {
				steps[step] = true
			}
			return t.beginsAt(step) || known && !t.overwrites(step), true
		},
		Branch: func(known bool, taken syntax.Condition) (bool, bool) {
			return known, !known || t.eval.Eval(taken.Expr, given).Allows(taken.Holds)
		},
		Iterate: func(known bool, loop ast.Stmt) (bool, bool) {
			return known && loop != t.subject.loop || t.beginsWith(loop), true
		},
	}.FromEntry(t.body.graph, t.subject.origin == nil && t.subject.loop == nil)
	return steps
}

func (t *trial) beginsAt(step ast.Node) bool {
	return t.subject.origin != nil && syntax.Contains(step, t.subject.origin)
}

func (t *trial) beginsWith(loop ast.Stmt) bool {
	return loop == t.subject.origin || loop == t.subject.loop && t.subject.origin == nil
}

func reaches(steps map[ast.Node]bool, node ast.Node) bool {
	for step := range steps {
		if syntax.Contains(step, node) {
			return true
		}
	}
	return false
}

// convict returns the end of a path on which a failure leaves the record standing without excuse.
func (t *trial) convict(r record) (end progress, found bool) {
	if !t.mayConcern(r) {
		return progress{}, false
	}
	settle := func(p progress) {
		if p.known && p.standing && (!found || p.retry != nil && end.retry == nil) && t.isFault(r, p) {
			end, found = p, true
		}
	}
	flow.Walker[progress]{
		Step: func(p progress, step ast.Node) (progress, bool) {
			if loop := t.subject.loop; loop != nil && !syntax.Contains(loop, step) && p != (progress{}) {
				if !t.outlivesLoop(r, step) || p.standing {
					settle(p)
					p = progress{vouched: p.vouched && !p.known}
				}
			}
			return t.step(r, p, step)
		},
		Branch: func(p progress, taken syntax.Condition) (progress, bool) { return t.branch(r, p, taken) },
		Iterate: func(p progress, loop ast.Stmt) (progress, bool) {
			if loop == t.subject.loop {
				settle(p)
				p = progress{known: t.beginsWith(loop), vouched: p.vouched && !p.known && t.subject.role == attempted && !t.isWork()}
			}
			return p, true
		},
		Exit: settle,
	}.FromEntry(t.body.graph, progress{known: t.subject.origin == nil && t.subject.loop == nil})
	return end, found
}

// outlivesLoop reports whether a step is the "return true" by which a function such as allSucceeded
// answers for every round of its loop.
func (t *trial) outlivesLoop(r record, step ast.Node) bool {
	isTrue, _ := syntax.Bool(t.info, r.value)
	statements := t.body.block.List
	return isTrue && step == r.node && len(statements) > 1 && statements[len(statements)-2] == t.subject.loop
}

func (t *trial) step(r record, p progress, step ast.Node) (progress, bool) {
	if p.standing && t.undoes(r, step) {
		p.standing = false
	}
	if syntax.Contains(step, r.node) && !p.blind && t.isMade(r, p) {
		p.standing, p.early = true, p.test == nil
	}
	if t.beginsAt(step) {
		p.known = true
		return p, true
	}
	if !p.known {
		return p, true
	}
	if t.overwrites(step) || t.mayExit(step) || t.inspectsType(step) || t.takesBackFailure(step) {
		return p, false
	}
	if !t.onSuccess[step] {
		p.counted = p.counted || t.countsFailure(r, step)
		if retry := t.retryIn(step); retry != nil && p.retry == nil && t.isSameTask(r, retry) {
			p.retry = retry
		}
	}
	return p, true
}

// isMade reports whether a record whose statement runs says "succeeded".
func (t *trial) isMade(r record, p progress) bool {
	return r.value == nil || p.known && t.eval.Eval(r.value, t.failure) == outcome.True
}

func (t *trial) branch(r record, p progress, taken syntax.Condition) (progress, bool) {
	truth := outcome.Either
	if p.known {
		if truth = t.eval.Eval(taken.Expr, t.failure); !truth.Allows(taken.Holds) {
			return p, false
		}
	}
	isTest := p.known && (truth != outcome.Either || t.eval.Depends(taken.Expr, t.subject.Term))
	if isTest {
		if p.test == nil {
			p.test = taken.Expr
		}
		success := outcome.Assumption{Term: t.subject.Term, Case: t.subject.Of(outcome.Success)[0]}
		p.seen = p.seen || truth != outcome.Unknown && (!t.subject.IsError() || t.eval.Eval(taken.Expr, success) != truth)
		p.named = p.named || truth == outcome.True && t.picksFailure(taken.Expr)
	}
	if p.known && !truth.IsKnown() && (truth == outcome.Unknown || t.reflectsOutcome(taken.Expr) || (isTest || !t.onSuccess[taken.Expr] || !p.standing) && t.isPolicy(taken.Expr)) {
		p.blind = true
		return p, p.standing && !t.mayBeUndone(r)
	}
	if p.known && !p.standing && r.kind == succeeded && t.triesAgain(taken.Expr) {
		return p, false
	}
	if other, ok := t.otherSuccess(taken); ok && !p.standing {
		if p.known && !reaches(t.onSuccess, taken.Expr) {
			return p, false // a second attempt made the failure good
		}
		p.vouched = p.vouched || t.subject.role != reported && !t.isPreliminary(other) || other.Root.Kind() == types.ParamVar || other.Root == t.subject.Root
	}
	return p, true
}

var repairVerbs = syntax.NewLexicon("try retry fallback recover repair")

// triesAgain reports whether a condition that only a failure reaches makes an attempt of its own.
func (t *trial) triesAgain(test ast.Expr) bool {
	return !reaches(t.onSuccess, test) && slices.ContainsFunc(effect.Calls(t.info, test), func(call *ast.CallExpr) bool {
		name := syntax.CalledName(call)
		return syntax.IsError(t.info.TypeOf(call)) || name != nil && (workVerbs.Starts(name.Name) || repairVerbs.Starts(name.Name))
	})
}

var preliminaryVerbs = syntax.NewLexicon("prepare validate check open load read parse decode unmarshal get fetch lookup find stat new connect dial acquire resolve")

// isPreliminary reports whether an outcome is only ever that of getting ready for the work, which is the subject's.
func (t *trial) isPreliminary(other outcome.Outcome) bool {
	definitions := t.index.Definitions(other.Root)
	return t.isWork() && t.subject.loop != nil && len(definitions) > 0 && !slices.ContainsFunc(definitions, func(d syntax.Definition) bool {
		call, ok := d.Value.(*ast.CallExpr)
		return !ok || call != t.subject.call && (syntax.CalledName(call) == nil || !preliminaryVerbs.Starts(syntax.CalledName(call).Name))
	})
}

// picksFailure reports whether a test is false for the outcome's pending and unclassified values alike.
func (t *trial) picksFailure(test ast.Expr) bool {
	return !slices.ContainsFunc(t.subject.Cases, func(c outcome.Case) bool {
		return c.Class == outcome.Pending && t.eval.Eval(test, outcome.Assumption{Term: t.subject.Term, Case: c}) != outcome.False
	})
}

// reflectsOutcome reports whether a condition reads what may follow from the outcome, or another
// field of what holds it.
func (t *trial) reflectsOutcome(test ast.Expr) bool {
	for v := range t.effects.Reads(test) {
		if from, ok := t.derived[v]; ok && from <= test.Pos() {
			return true
		}
	}
	found := false
	ast.Inspect(test, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IndexExpr, *ast.CallExpr:
			return false // a field that serves as a key says nothing of the outcome
		case *ast.SelectorExpr:
			term, ok := outcome.TermOf(t.info, node)
			found = found || ok && t.subject.Suffix != "" && term.Root == t.subject.Root && term != t.subject.Term &&
				term.Root.Kind() != types.RecvVar && !attemptWords.In(node.Sel.Name)
		}
		return true
	})
	return found
}

var (
	attemptWords = syntax.NewLexicon("attempt attempts retries tries id index task")
	policyWords  = syntax.NewLexicon(`optional allow allowed allows ignore ignored tolerate tolerated tolerant expect expected want
		lenient strict required critical fatal best dry force should must continue soft advisory mandatory negative invert inverted`)
)

// isPolicy reports whether a condition reads a setting such as AllowFailure.
func (t *trial) isPolicy(test ast.Expr) bool {
	for node := range ast.Preorder(test) {
		if name, ok := node.(*ast.Ident); ok && policyWords.In(name.Name) {
			return true
		}
	}
	return false
}

// otherSuccess returns an outcome, other than the subject, that a branch has found not to be a failure.
func (t *trial) otherSuccess(taken syntax.Condition) (outcome.Outcome, bool) {
	for _, other := range t.eval.Mentioned(taken.Expr) {
		isLookup := other.Suffix == "" && other.Root.Name() == "ok" && other.Root.Kind() == types.LocalVar
		truth := t.eval.Eval(taken.Expr, outcome.Assumption{Term: other.Term, Case: other.Of(outcome.Failure)[0]})
		if !isLookup && (other.Term != t.subject.Term || !t.onFailure[taken.Expr]) && (truth == outcome.Unknown || !truth.Allows(taken.Holds) || other.IsError() && t.isTolerance(taken.Expr, other)) {
			return other, true
		}
	}
	return outcome.Outcome{}, false
}

// isTolerance reports whether a test singles out one kind of error.
func (t *trial) isTolerance(test ast.Expr, o outcome.Outcome) bool {
	for node := range ast.Preorder(test) {
		if expr, ok := node.(ast.Expr); ok && t.eval.SinglesOut(expr, o.Term) {
			return true
		}
	}
	return false
}

// overwrites reports whether a step gives the outcome a new value, other than by wrapping it.
func (t *trial) overwrites(step ast.Node) bool {
	return slices.ContainsFunc(effect.Changes(t.info, step), func(change effect.Change) bool {
		target, ok := outcome.TermOf(t.info, change.Target)
		if _, byCall := change.Node.(*ast.CallExpr); !ok || !t.subject.Within(target) || byCall && !t.subject.IsStatus() {
			return false
		}
		wrapper, _ := change.Value.(*ast.CallExpr)
		return wrapper == nil || syntax.CalledName(wrapper) == nil || !errorMakers.Starts(syntax.CalledName(wrapper).Name)
	})
}

var exitVerbs = syntax.NewLexicon("must check assert require ensure die exit abort bail fatal fatalf panic no nil expect")

// mayExit reports whether a step hands the failure to something that may not return.
func (t *trial) mayExit(step ast.Node) bool {
	if _, isStatement := step.(*ast.ExprStmt); !isStatement || t.onSuccess[step] && !t.eval.Depends(step, t.subject.Term) {
		return false
	}
	return slices.ContainsFunc(effect.Calls(t.info, step), func(call *ast.CallExpr) bool {
		exits := syntax.CalledName(call) != nil && exitVerbs.In(syntax.CalledName(call).Name)
		if helper := t.index.Called(call); helper != nil {
			exits = false
			for node := range ast.Preorder(helper.Decl.Body) {
				inner, ok := node.(*ast.CallExpr)
				exits = exits || ok && syntax.NeverReturns(inner)
			}
		}
		return exits
	})
}

// takesBackFailure reports whether a step withdraws a record of failure, which shows that the
// outcome is that of an earlier attempt.
func (t *trial) takesBackFailure(step ast.Node) bool {
	return !t.onSuccess[step] && slices.ContainsFunc(effect.Changes(t.info, step), func(change effect.Change) bool {
		return change.Kind == effect.Lower && outcome.FailureWords.In(change.Var().Name())
	})
}

// undoes reports whether a step takes a record back or replaces it.
func (t *trial) undoes(r record, step ast.Node) bool {
	if syntax.Contains(step, r.node) {
		return false
	}
	if r.isStatus && slices.ContainsFunc(t.body.records, func(later record) bool {
		return later.kind == failed && later.isStatus && syntax.Contains(step, later.node) && (later.change.Node == nil || r.change.Node == nil)
	}) {
		return true
	}
	if r.change.Node == nil {
		return false
	}
	return slices.ContainsFunc(t.effects.Deep(step), func(change effect.Change) bool {
		// What a success does too, such as starting the next wave, undoes nothing.
		isReplaced := r.isStatus && change.Node.Pos() >= step.Pos() && change.Node.End() <= step.End()
		return change.Var() == r.change.Var() && (isReplaced || !t.onSuccess[step] && (change.Kind != r.change.Kind || r.isStatus))
	})
}

// mayBeUndone reports whether anything in the function could take a record back.
func (t *trial) mayBeUndone(r record) bool {
	return r.isStatus || r.change.Node != nil && slices.ContainsFunc(t.effects.Own(t.body.fn), func(change effect.Change) bool {
		assignment, ok := change.Node.(*ast.AssignStmt)
		return change.Var() == r.change.Var() && change.Kind != r.change.Kind && (!ok || assignment.Tok != token.DEFINE)
	})
}

// countsFailure reports whether a step makes the record of failure that is r's counterpart.
func (t *trial) countsFailure(r record, step ast.Node) bool {
	return slices.ContainsFunc(t.body.records, func(other record) bool {
		return other.kind == failed && syntax.Contains(step, other.node) && slices.Equal(qualifiers(other.name), qualifiers(r.name))
	})
}

// qualifiers returns the words of a record's name, without those that say how the task ended.
func qualifiers(name string) []string {
	return slices.DeleteFunc(syntax.Words(name), func(word string) bool {
		kind, _ := kindOfName(word)
		return kind != none
	})
}

var retryWords = syntax.NewLexicon("retry retries requeue resubmit reschedule relaunch pending queue backlog waiting todo")

// retryIn returns the call or the append by which a step sends a task again, or nil.
func (t *trial) retryIn(step ast.Node) ast.Node {
	for _, call := range effect.Calls(t.info, step) {
		name := syntax.CalledName(call)
		if name != nil && !alarms.In(types.ExprString(call)) && (t.calls.Schedules(call) || retryWords.Starts(name.Name) && t.returnsNothing(call)) && len(call.Args) > 0 {
			return call
		}
	}
	for _, change := range effect.Changes(t.info, step) {
		if change.Kind == effect.Raise && change.Member != nil && retryWords.In(change.Var().Name()) && !syntax.IsBasic(t.info.TypeOf(change.Target), types.IsInteger) {
			return change.Node
		}
	}
	if send, ok := step.(*ast.SendStmt); ok && retryWords.In(types.ExprString(send.Chan)) {
		return send
	}
	return nil
}

// isSameTask reports whether a retry may be of the task that a record names, if it names one.
func (t *trial) isSameTask(r record, retry ast.Node) bool {
	retried, isNamed := t.effects.Reads(retry), false
	for v := range t.effects.Reads(r.node) {
		if syntax.IsLocal(v) && v.Kind() != types.RecvVar && (r.change.Node == nil || v != r.change.Var()) {
			if isNamed = true; retried[v] {
				return true
			}
		}
	}
	return !isNamed
}

// alarms name work that a failure sets off and that is not the task itself.
var alarms = syntax.NewLexicon("alert alarm notify notification event cleanup rollback compensate compensation dead report")

// inspectsType reports whether a step asserts the type of an error, after which the branches mean more than they show.
func (t *trial) inspectsType(step ast.Node) bool {
	for node := range ast.Preorder(step) {
		if assertion, ok := node.(*ast.TypeAssertExpr); ok && t.eval.Depends(assertion.X, t.subject.Term) {
			return true
		}
	}
	return false
}
