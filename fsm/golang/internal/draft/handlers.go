package draft

import (
	"cmp"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/eval"
)

// An Action is a function that a transition runs. A literal is named after
// what it is registered for: Prefix, then State or Event.
type Action struct {
	Func         *eval.Func
	Prefix       string
	State, Event *eval.Scalar
}

func (a *Action) arguments() []string {
	if a == nil {
		return nil
	}
	return argumentsOf(a.Func)
}

func argumentsOf(function *eval.Func) []string {
	var arguments []string
	for _, argument := range function.Arguments {
		arguments = append(arguments, cmp.Or(argument.Name, argument.Literal()))
	}
	return arguments
}

// maxWrapping bounds how many wrapped functions make up one name.
const maxWrapping = 16

// cores returns the functions behind adapters: f and g for all(f, logged(g)).
func cores(function *eval.Func) []*eval.Func {
	var found []*eval.Func
	for stack, steps := []*eval.Func{function}, 0; len(stack) > 0 && steps < maxWrapping*4; steps++ {
		top := stack[0]
		if stack = stack[1:]; len(top.Wraps) == 0 {
			found = append(found, top)
		} else {
			stack = append(top.Wraps[:len(top.Wraps):len(top.Wraps)], stack...)
		}
	}
	if len(found) == 0 {
		return []*eval.Func{function}
	}
	return found
}

// handlers names the functions of one machine. Names hold no line numbers, so
// that moving code changes nothing.
type handlers struct {
	machine     *Machine
	names       map[string]string // by the functions' keys
	taken       map[string]bool
	described   map[string]bool
	guards      map[string]string
	takenGuards map[string]bool
}

func newHandlers(machine *Machine) *handlers {
	return &handlers{
		machine: machine, names: map[string]string{}, taken: map[string]bool{}, described: map[string]bool{},
		guards: map[string]string{}, takenGuards: map[string]bool{},
	}
}

func (h *handlers) name(action *Action) string {
	if action == nil {
		return ""
	}
	functions := cores(action.Func)
	var keys, names []string
	for _, function := range functions {
		keys = append(keys, cmp.Or(function.Key, function.Name))
	}
	key := strings.Join(keys, "+")
	if name, ok := h.names[key]; ok {
		return name
	}
	for _, function := range functions {
		names = append(names, cmp.Or(function.Name, h.literalName(action)))
	}
	name := strings.Join(names, "+")
	if definition := functions[0].Definition; h.taken[name] && definition != nil && definition.Receiver != "" {
		name = definition.Receiver + "." + name
	}
	h.names[key] = unique(name, h.taken)
	return h.names[key]
}

func (h *handlers) literalName(action *Action) string {
	parts := []string{action.Prefix}
	if action.State != nil {
		parts = append(parts, h.machine.States.Name(action.State))
	}
	if action.Event != nil {
		parts = append(parts, h.machine.Events.Name(action.Event))
	}
	return strings.Join(parts, "_")
}

// describe names an action and adds it to the machine's handlers, if its source is known.
func (h *handlers) describe(action *Action) string {
	name := h.name(action)
	if name == "" || h.described[name] {
		return name
	}
	h.described[name] = true
	if functions := cores(action.Func); len(functions) == 1 && functions[0].Definition != nil {
		span := eval.SpanOf(functions[0].Definition)
		h.machine.Handlers = append(h.machine.Handlers, fsm.Handler{Name: name, Pos: span.Pos, EndLine: span.EndLine})
	}
	return name
}

// guard returns a guard as text, which differs for different functions.
func (h *handlers) guard(function *eval.Func) string {
	text, key := guardText(function, 0), ""
	for _, core := range cores(function) {
		if core.Name == "" && core.Definition != nil && (core.Definition.Summary == "" || strings.HasPrefix(core.Definition.Summary, "func{")) {
			key += core.Key
		}
	}
	if h.guards[key+text] == "" {
		h.guards[key+text] = unique(shortened(text), h.takenGuards)
	}
	return h.guards[key+text]
}

// maxGuardLength keeps a guard that combines dozens of others readable.
const maxGuardLength = 120

func shortened(text string) string {
	if letters := []rune(text); len(letters) > maxGuardLength {
		return string(letters[:maxGuardLength]) + "…"
	}
	return text
}

func guardText(function *eval.Func, depth int) string {
	if function.Wraps == nil || depth > maxWrapping/4 {
		if function.Name == "" && function.Definition != nil {
			return cmp.Or(function.Definition.Summary, "func")
		}
		return cmp.Or(function.Name, "func")
	}
	var arguments []string
	for _, wrapped := range function.Wraps {
		arguments = append(arguments, guardText(wrapped, depth+1))
	}
	return function.Name + "(" + strings.Join(append(arguments, argumentsOf(function)...), ", ") + ")"
}
