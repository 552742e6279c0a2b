package table

import (
	"slices"

	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/eval"
)

// The fields that are added to the line of a function.
const (
	returnedField = "#returned"
	givenField    = "event"
)

// addReturned adds a column of the states that the functions of another return.
// Only a cell of a state and an event declares a transition: a function for each state is control flow.
func (g *grid) addReturned(functions, states *column) bool {
	hasEvents := slices.ContainsFunc(g.columns, func(c *column) bool { return c != states && c.first != nil && c.enum != states.enum })
	targets, isAnyKnown := map[*line][]eval.Option{}, false
	for _, cell := range g.cellsOf(functions) {
		for _, option := range cell.values {
			function := g.in.Function(option.Value)
			if !hasEvents || function != nil && function.Definition != nil && !returns(function, states.enum) {
				return false
			}
			for _, target := range eval.Options(g.in.Results(option.Value)) {
				targets[cell], isAnyKnown = append(targets[cell], target), isAnyKnown || eval.Atom(target.Value) != nil
			}
		}
	}
	for i, l := range g.lines {
		if returned := targets[l.cell(functions)]; isAnyKnown && returned != nil {
			g.lines[i] = g.extend(l, returnedField, column{field: returnedField, level: functions.level, isList: true, isStored: true}, returned...)
		}
	}
	return isAnyKnown
}

func returns(function *eval.Func, enum string) bool {
	results := function.Definition.Results
	return len(results) > 0 && results[0].Name == enum
}

// addGiven adds columns for the state and event from which helpers make the
// functions of another, as in goTo(Busy) or oneOf(on(Start, Busy), on(Stop, Idle)).
func (g *grid) addGiven(functions, states *column) bool {
	var lines []*line
	var gaps []gap
	for _, l := range g.lines {
		cell := l.cell(functions)
		if cell == nil || len(cell.values) != 1 {
			continue
		}
		for _, part := range partsOf(g.in.Function(cell.values[0].Value), states.enum, maxLevels) {
			i := stateArgument(part, states.enum)
			if i < 0 {
				gaps = append(gaps, gap{&eval.Unknown{What: "the function " + part.Name}, part.Pos})
				continue
			}
			target := part.Arguments[i]
			at := &line{outer: l.outer, entry: target.Span, guard: l.guard}
			if len(part.Arguments) == 2 {
				at = g.extend(at, givenField, column{field: givenField, level: functions.level}, eval.Option{Value: part.Arguments[1-i]})
			}
			lines = append(lines, g.extend(at, returnedField, column{field: returnedField, level: functions.level, isStored: true}, eval.Option{Value: target}))
		}
	}
	if len(lines) <= len(gaps) {
		return false
	}
	g.lines, g.gaps = lines, append(g.gaps, gaps...)
	return true
}

// partsOf returns the functions that a function is put together from, down to those that are given a state.
func partsOf(function *eval.Func, enum string, depth int) (parts []*eval.Func) {
	if function == nil {
		return nil
	}
	if len(function.Wraps) == 0 || depth == 0 || stateArgument(function, enum) >= 0 {
		return []*eval.Func{function}
	}
	for _, wrapped := range function.Wraps {
		parts = append(parts, partsOf(wrapped, enum, depth-1)...)
	}
	return parts
}

// stateArgument returns the index of the last state among those that a function was made from, or -1.
func stateArgument(function *eval.Func, enum string) int {
	for i, argument := range slices.Backward(function.Arguments) {
		if argument.Type == enum {
			return i
		}
	}
	return -1
}
