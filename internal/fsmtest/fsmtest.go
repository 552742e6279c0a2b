// Package fsmtest builds machines for tests, without a front end.
package fsmtest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// Machine builds a closed machine that starts in the first state it mentions.
// Each row is a declaration, "FROM EVENT TO [HANDLER [GUARD]]", and stands on
// the line of its number. FROM, EVENT and TO may be lists with commas; "-"
// stands for no event or handler, and "H(x)" is a handler with an argument.
func Machine(name string, style fsm.Style, rows ...string) *fsm.Machine {
	file := name + ".src"
	m := &fsm.Machine{Name: name, Language: fsm.Go, Style: style, Package: "p", Pos: fsm.Position{File: file, Line: 100}, Closed: true}
	if style == fsm.StateMachineFactory {
		m.Language = fsm.Java
	}
	for i, row := range rows {
		m.Declarations = append(m.Declarations, declaration(row, fsm.Position{File: file, Line: i + 1}))
	}
	if states := m.States(); len(states) > 0 {
		m.Initial = states[:1]
	}
	return m
}

func declaration(row string, pos fsm.Position) fsm.Declaration {
	fields := make([]string, 5)
	for i, field := range strings.Split(row, " ") {
		if field != "-" {
			fields[i] = field
		}
	}
	handler, argument, hasArgument := strings.Cut(strings.TrimSuffix(fields[3], ")"), "(")
	d := fsm.Declaration{Pos: pos, Handler: handler}
	if hasArgument {
		d.HandlerArguments = []string{argument}
	}
	for from := range strings.SplitSeq(fields[0], ",") {
		for event := range strings.SplitSeq(fields[1], ",") {
			for to := range strings.SplitSeq(fields[2], ",") {
				t := fsm.Transition{From: from, Event: event, To: to, Kind: fsm.Normal, Handler: handler, Guard: fields[4], Pos: pos}
				if to != fields[2] {
					t.Kind = fsm.Dynamic
				} else if from == to && handler == "" {
					t.Kind = fsm.Ignore
				}
				d.Transitions = append(d.Transitions, t)
			}
		}
	}
	return d
}

// Random builds a machine of the given number of declarations, drawn evenly from
// so many states, events and handlers. It is the same for the same arguments.
func Random(seed uint64, declarations, states, events, handlers int) *fsm.Machine {
	random := rand.New(rand.NewPCG(seed, 0))
	rows := make([]string, declarations)
	for i := range rows {
		rows[i] = fmt.Sprintf("s%d e%d s%d h%d", random.IntN(states), random.IntN(events), random.IntN(states), random.IntN(handlers))
	}
	return Machine("Random", fsm.StateMachineFactory, rows...)
}
