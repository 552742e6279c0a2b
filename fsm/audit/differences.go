package audit

import (
	"slices"
	"strconv"
	"strings"
)

// The describe functions say, for each member of a family, what sets it apart.

func describeArguments(members []*body) []string {
	texts := make([]string, len(members))
	for i, b := range members {
		switch {
		case b.Name == members[len(members)-1].Base:
			texts[i] = "the base class"
		case len(b.BaseArguments) == 0:
			texts[i] = "passes no argument"
		default:
			texts[i] = "passes " + strings.Join(b.BaseArguments, ", ")
		}
	}
	return texts
}

func describeHeirs(members []*body) []string {
	texts, rest := describeArguments(members), describeRest(members)
	for i, b := range members {
		if b.Base == members[len(members)-1].Base && len(b.Statements) > 0 {
			texts[i] = rest[i]
		}
	}
	return texts
}

func describeConstants(members []*body) []string {
	texts := make([]string, len(members))
	for i, constants := range differingConstants(members) {
		if texts[i] = "has " + phrase(constants, "and"); len(constants) == 0 {
			texts[i] = "nothing differs"
		}
	}
	return texts
}

func describeRest(members []*body) []string {
	common, constants := setOf(commonCalls(members)), differingConstants(members)
	holders := map[string]int{}
	for _, b := range members {
		for shape := range b.weights {
			holders[shape]++
		}
	}
	texts := make([]string, len(members))
	for i, b := range members {
		var parts []string
		if len(constants[i]) > 0 {
			parts = append(parts, "has "+phrase(constants[i], "and"))
		}
		if calls := slices.DeleteFunc(b.ownActions(), func(call string) bool { return common[call] }); len(calls) > 0 {
			parts = append(parts, "also calls "+phrase(calls, "and"))
		}
		var lines []string
		for _, s := range b.steps {
			if holders[s.Shape] < len(members) {
				lines = append(lines, strconv.Itoa(s.Line))
			}
		}
		switch {
		case len(b.Statements) == 0 && b.Base != "":
			parts = append(parts, "inherits from "+b.Base)
		case len(parts) > 0:
		case len(lines) == 1:
			parts = append(parts, "differs on line "+lines[0])
		case len(lines) > 1:
			parts = append(parts, "differs on lines "+phrase(distinct(lines), "and"))
		default:
			parts = append(parts, "has only what they all have")
		}
		texts[i] = strings.Join(parts, "; ")
	}
	return texts
}

func commonCalls(members []*body) []string {
	var common []string
	for _, callers := range holders(members, (*body).ownActions) {
		if len(callers.members) == len(members) {
			common = append(common, callers.trait)
		}
	}
	return common
}

// differingConstants returns, for each member, the constants for which another
// member has a different one in the same place of the same statement.
func differingConstants(members []*body) [][]string {
	type place struct {
		shape             string
		occurrence, index int
	}
	each := func(b *body, visit func(place, string)) {
		occurrences := map[string]int{}
		for _, s := range b.Statements {
			for i, constant := range s.Constants {
				visit(place{s.Shape, occurrences[s.Shape], i}, constant)
			}
			occurrences[s.Shape]++
		}
	}
	first, varies := map[place]string{}, map[place]bool{}
	for _, b := range members {
		each(b, func(p place, constant string) {
			if other, ok := first[p]; !ok {
				first[p] = constant
			} else if other != constant {
				varies[p] = true
			}
		})
	}
	differing := make([][]string, len(members))
	for i, b := range members {
		each(b, func(p place, constant string) {
			if varies[p] {
				differing[i] = append(differing[i], shorten(constant))
			}
		})
		differing[i] = distinct(differing[i])
	}
	return differing
}

func shorten(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
