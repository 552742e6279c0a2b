package eval

import (
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
)

const (
	maxOptions    = 32 // past this a Choice is unknown, unless each option has a branch of its own
	maxGuardBytes = 400
	maxGuardTests = 6
)

// A Condition is a test of unknown outcome that the running code depends on.
type Condition struct {
	text  string
	outer *Condition
	depth int
}

// Condition returns the innermost condition, or nil.
func (in *Interp) Condition() *Condition { return in.condition }

func (in *Interp) assume(text string) {
	in.condition = &Condition{text: text, outer: in.condition, depth: in.condition.level() + 1}
}

func (c *Condition) level() int {
	if c == nil {
		return 0
	}
	return c.depth
}

// Since returns the tests of c that are not also those of an earlier condition.
func (c *Condition) Since(earlier *Condition) string {
	text := ""
	for tests := 0; c != earlier && tests < maxGuardTests; {
		if c.level() < earlier.level() {
			earlier = earlier.outer
			continue
		}
		text, c = And(c.text, text), c.outer
		tests++
	}
	return text
}

func not(condition string) string {
	switch {
	case condition == "":
		return ""
	case strings.ContainsAny(condition, " "):
		return "!(" + condition + ")"
	case condition[0] == '!':
		return condition[1:]
	}
	return "!" + condition
}

// A change is a cell and the value that it had, or that a branch gave it.
type change struct {
	cell  *cell
	value Value
}

func (in *Interp) set(c *cell, value Value) {
	if c.born < in.epoch {
		in.journal = append(in.journal, change{c, c.value})
	}
	c.value = value
}

// An arm is one of the ways that code may go.
type arm struct {
	guard string
	run   func() flow
}

type armResult struct {
	guard   string
	flow    flow
	changes map[*cell]Value
}

// fork runs every arm from the same state, then gives each cell that they
// changed the choice of their values.
func (in *Interp) fork(arms ...arm) flow {
	var results []armResult
	var changed []*cell
	seen := map[*cell]bool{}
	for _, arm := range arms {
		ending, changes := in.try(arm)
		if ending.kind == fails {
			continue
		}
		result := armResult{arm.guard, ending, map[*cell]Value{}}
		for _, change := range changes {
			if ending.kind == returns && change.cell.owner == in.frame {
				continue
			}
			result.changes[change.cell] = change.value
			if !seen[change.cell] {
				changed, seen[change.cell] = append(changed, change.cell), true
			}
		}
		results = append(results, result)
	}
	for _, c := range changed {
		in.set(c, in.mergeCell(c, results))
	}
	return in.rejoin(results)
}

// try runs an arm and undoes what it changed.
func (in *Interp) try(arm arm) (flow, []change) {
	condition, epoch, start := in.condition, in.epoch, len(in.journal)
	in.epochs++
	in.epoch = in.epochs
	in.assume(arm.guard)
	ending := arm.run()
	var changes []change
	for _, old := range in.journal[start:] {
		changes = append(changes, change{old.cell, old.cell.value})
	}
	for _, old := range slices.Backward(in.journal[start:]) {
		old.cell.value = old.value
	}
	in.condition, in.epoch, in.journal = condition, epoch, in.journal[:start]
	return ending, changes
}

func (in *Interp) mergeCell(c *cell, results []armResult) Value {
	var options []Option
	for _, result := range results {
		if result.flow.kind == returns && c.owner == in.frame {
			continue
		}
		value, ok := result.changes[c]
		if !ok {
			value = c.value
		}
		options = append(options, Option{value, result.guard})
	}
	return in.merge(options)
}

// rejoin says how code goes on after a fork: as the arm that goes furthest.
func (in *Interp) rejoin(results []armResult) flow {
	joined := flow{kind: fails}
	for _, result := range results {
		if result.flow.kind < joined.kind {
			joined = result.flow
		}
	}
	for _, result := range results {
		if joined.kind == proceeds && result.flow.kind != proceeds {
			in.assume(not(result.guard))
		}
	}
	return joined
}

// each applies an operation to every option of a choice.
func (in *Interp) each(choice *Choice, apply func(Value) Value) Value {
	var arms []arm
	var results []Option
	for _, option := range choice.Options {
		arms = append(arms, arm{option.Guard, func() flow {
			results = append(results, Option{apply(option.Value), option.Guard})
			return flow{}
		}})
	}
	in.fork(arms...)
	return in.merge(results)
}

// eachOwner is like each for the operand of a selector, which cannot be nil in a program that goes on.
func (in *Interp) eachOwner(choice *Choice, apply func(Value) Value) Value {
	options := slices.DeleteFunc(Options(choice), func(o Option) bool { return same(o.Value, Nil{}) })
	switch len(options) {
	case 0:
		return apply(Nil{})
	case 1:
		return apply(options[0].Value)
	}
	return in.each(&Choice{choice.Span, options}, apply)
}

// truth returns the value of a condition, and whether it is known.
func truth(v Value) (value, known bool) {
	if scalar, ok := v.(*Scalar); ok && scalar.Kind == ir.Bool {
		return scalar.Int != 0, true
	}
	return false, false
}
