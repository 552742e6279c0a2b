package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/internal/fsmtest"
)

// handler builds a summary from statements in which an upper-case word is a constant.
func handler(name string, statements ...string) fsm.Handler {
	h := fsm.Handler{Name: name}
	for i, text := range statements {
		s, tokens := fsm.Statement{Line: i + 1}, strings.Fields(text)
		for j, token := range tokens {
			if token != strings.ToLower(token) && token == strings.ToUpper(token) {
				s.Constants, tokens[j] = append(s.Constants, token), "#"
			} else if token == "(" && j > 1 && tokens[j-2] == "." {
				h.Calls = append(h.Calls, tokens[j-1])
			}
		}
		s.Shape = strings.Join(tokens, " ")
		h.Statements = append(h.Statements, s)
	}
	return h
}

func heir(h fsm.Handler, base string, arguments ...string) fsm.Handler {
	h.Base, h.BaseArguments = base, arguments
	return h
}

func aborting(h fsm.Handler, via ...string) fsm.Handler {
	h.Sends = []fsm.Send{{Event: "ABORT", Carrier: "AbortEvent", Via: via}}
	return h
}

func familiesOf(handlers ...fsm.Handler) []audit.Family {
	var rows []string
	for i, h := range handlers {
		rows = append(rows, fmt.Sprintf("a e%d b %s", i, h.Name))
	}
	m := fsmtest.Machine("M", factory, rows...)
	m.Handlers = handlers
	return report(m).Families
}

func TestFamilies(t *testing.T) {
	const abort = "_ . bus . post ( new AbortEvent ( _ . id ) )"
	var long []string
	for i := range 12 {
		long = append(long, fmt.Sprintf("_ . field%d = _ . source%[1]d", i))
	}
	for _, test := range []struct {
		name     string
		handlers []fsm.Handler
		want     string
	}{
		{
			"clones",
			[]fsm.Handler{handler("Kill", "_ . end ( KILLED , X )"), handler("Fail", "_ . end ( FAILED , X )"), handler("Tick", "_ . count ++")},
			"[{[Kill Fail] their bodies are the same but for names and constants [has KILLED has FAILED]}]",
		},
		{
			"constructor arguments",
			[]fsm.Handler{heir(handler("Kill"), "End", "KILLED"), handler("End", "_ . end ( why )"), heir(handler("Fail"), "End", "FAILED")},
			"[{[End Kill Fail] they are End with other constructor arguments [the base class passes KILLED passes FAILED]}]",
		},
		{
			"a base in name only",
			[]fsm.Handler{heir(handler("Kill", "_ . kill ( )"), "Base"), heir(handler("Fail", "_ . fail ( )"), "Base")},
			"[]",
		},
		{
			"partial copies",
			[]fsm.Handler{
				handler("Lost", "_ . close ( )", "_ . free ( )", "_ . drop ( )", "_ . retry ( )"),
				handler("Gone", "_ . close ( )", "_ . free ( )", "_ . drop ( )", "_ . gone = _"),
			},
			"[{[Lost Gone] they are partial copies, 75% alike, that all call close, free and drop [also calls retry differs on line 4]}]",
		},
		{
			"one call",
			[]fsm.Handler{handler("First", "_ . launch ( FRESH )", "_ . stamp ( )"), handler("Again", "_ . launch ( SPARE )")},
			"[{[First Again] they come down to a call of launch [has FRESH; also calls stamp has SPARE]}]",
		},
		{
			"a getter in common",
			[]fsm.Handler{handler("A", "_ . a ++", "return _ . getState ( )"), handler("B", "_ . b ( )", "return _ . getState ( )")},
			"[]",
		},
		{
			"one event",
			[]fsm.Handler{aborting(handler("Kill", "_ . stop ( )", abort)), aborting(handler("Fail", abort)), aborting(handler("Late", "_ . giveUp ( )"), "giveUp")},
			"[{[Kill Fail Late] they all send ABORT (AbortEvent) [also calls stop differs on line 1 also calls giveUp]}]",
		},
		{
			"wrappers of different helpers",
			[]fsm.Handler{aborting(handler("A", "_ . enterA ( )"), "enterA"), aborting(handler("B", "_ . enterB ( )"), "enterB")},
			"[]",
		},
		{
			"an event deep in helpers",
			[]fsm.Handler{aborting(handler("A", long[:6]...), "f", "g"), aborting(handler("B", long[6:]...), "h", "g")},
			"[]",
		},
	} {
		expect(t, test.name, familiesOf(test.handlers...), test.want)
	}
}

func TestFamiliesAreAtMostHalfTheHandlers(t *testing.T) {
	// Every two of these have a call in common.
	var handlers []fsm.Handler
	for i := range 4 {
		var calls []string
		for j := range 4 {
			if i != j {
				calls = append(calls, fmt.Sprintf("_ . f%d%d ( )", min(i, j), max(i, j)))
			}
		}
		handlers = append(handlers, handler(fmt.Sprint("H", i), calls...))
	}
	expect(t, "families", len(familiesOf(handlers...)), "2")
}
