package diagram

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// ErrNoSuchName is wrapped by the error for a state or event that a machine lacks.
var ErrNoSuchName = errors.New("has no")

// cut keeps only the edges that touch one of the states and carry one of the
// events. An empty list keeps all.
func (s *subject) cut(states, events []string) error {
	if len(states) == 0 && len(events) == 0 {
		return nil
	}
	states, err := resolve(s.title, "state", states, s.states, s.stateNames)
	if err != nil {
		return err
	}
	events, err = resolve(s.title, "event", events, s.machine.Events(), s.eventNames)
	if err != nil {
		return err
	}
	s.focus, s.shown = setOf(states), setOf(states)
	within, above := s.relatives(s.focus)
	wanted := setOf(events)
	s.edges = slices.DeleteFunc(s.edges, func(e edge) bool {
		touches := within[e.From] || within[e.To] || above[e.From] || e.From == fsm.AnyState
		return len(states) > 0 && !touches || len(events) > 0 && !wanted[e.Event]
	})
	for _, e := range s.edges {
		s.shown[e.From], s.shown[e.To] = true, true
	}
	delete(s.shown, fsm.AnyState)
	for _, state := range s.states {
		if s.shown[state] {
			for _, parent := range ancestors(s.machine, state) {
				s.shown[parent] = true
			}
		}
	}
	if len(states) > 0 {
		s.title += ", around " + strings.Join(states, ", ")
	}
	if len(events) > 0 {
		s.title += ", on " + strings.Join(events, ", ")
	}
	return nil
}

// relatives returns the states with their substates, and their superstates,
// whose transitions they inherit.
func (s *subject) relatives(states map[string]bool) (within, above map[string]bool) {
	within, above = map[string]bool{}, map[string]bool{}
	for _, state := range s.states {
		within[state] = states[state]
		for _, parent := range ancestors(s.machine, state) {
			within[state] = within[state] || states[parent]
			above[parent] = above[parent] || states[state]
		}
	}
	return within, above
}

// resolve finds each typed name among the known ones: as it is, as a diagram
// prints it, or in another case.
func resolve(owner, noun string, typed, known []string, names shortener) ([]string, error) {
	var resolved []string
	for _, text := range typed {
		index := slices.Index(known, text)
		if index < 0 {
			index = slices.IndexFunc(known, func(name string) bool { return names.short(name) == text })
		}
		if index < 0 {
			index = slices.IndexFunc(known, func(name string) bool {
				return strings.EqualFold(name, text) || strings.EqualFold(names.short(name), text)
			})
		}
		if index < 0 {
			return nil, fmt.Errorf("%s %w %s %q; %s", printable(owner, longestNote), ErrNoSuchName, noun, text, choices(noun, known))
		}
		resolved = append(resolved, known[index])
	}
	return resolved, nil
}

func choices(noun string, known []string) string {
	const most = 60
	if len(known) == 0 {
		return "it has no " + noun + "s at all"
	}
	var names []string
	for _, name := range known[:min(len(known), most)] {
		names = append(names, printable(name, longestName))
	}
	if len(known) > most {
		names = append(names, fmt.Sprintf("and %d more", len(known)-most))
	}
	return "its " + noun + "s are " + strings.Join(names, ", ")
}
