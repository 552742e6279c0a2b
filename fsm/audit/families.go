package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// A Family is a group of handlers that are nearly the same. A handler can be in several.
type Family struct {
	Handlers []string
	Reason   string // what they have in common
	// Differences says, for each of Handlers, what sets it apart.
	Differences []string
}

// A kinship is a candidate for a family.
type kinship struct {
	members []*body
	reason  string
	// tightness is how much of its members the reason accounts for, from 0 to 1.
	tightness float64
	describe  func(members []*body) []string
}

func (k kinship) worth() float64 { return k.tightness * math.Sqrt(float64(len(k.members))) }

const (
	leastTightness = 0.15
	// shortBody is the most statements that a handler can have and still come down to one call.
	shortBody = 6
)

// families returns the families most worth reading, at most half as many as the machine has handlers.
func families(m *fsm.Machine, handlers int) []Family {
	// The handlers of an inferred machine are whole functions, of which the transitions are a small part.
	if m.Style == fsm.Switch {
		return nil
	}
	all := bodies(m)
	candidates := slices.Concat(subclasses(all), clones(all), partialCopies(all), sameCall(all), sameSend(all))
	candidates = slices.DeleteFunc(candidates, func(k kinship) bool { return len(k.members) < 2 || k.tightness < leastTightness })
	slices.SortStableFunc(candidates, func(a, b kinship) int { return cmp.Compare(b.worth(), a.worth()) })

	chosen := choose(candidates, handlers/2)
	slices.SortStableFunc(chosen, func(a, b kinship) int { return cmp.Compare(len(b.members), len(a.members)) })
	var found []Family
	for _, k := range chosen {
		family := Family{Reason: k.reason, Differences: k.describe(k.members)}
		for _, b := range k.members {
			family.Handlers = append(family.Handlers, b.Name)
		}
		found = append(found, family)
	}
	return found
}

// choose takes candidates in order, but for those that an earlier one all but repeats.
func choose(candidates []kinship, limit int) []kinship {
	var chosen []kinship
	memberOf := map[*body][]int{}
	for _, k := range candidates {
		if len(chosen) == limit {
			break
		}
		common, repeats := map[int]int{}, false
		for _, b := range k.members {
			for _, i := range memberOf[b] {
				common[i]++
				larger := chosen[i]
				within := common[i] == len(k.members) && len(larger.members) <= len(k.members)+2
				// Exact copies are worth naming even inside a looser family.
				repeats = repeats || within && (k.tightness < 1 || len(larger.members) == len(k.members))
			}
		}
		if !repeats {
			for _, b := range k.members {
				memberOf[b] = append(memberOf[b], len(chosen))
			}
			chosen = append(chosen, k)
		}
	}
	return chosen
}

// subclasses finds the classes that share a base, with the base if it is a handler itself.
func subclasses(all []*body) []kinship {
	byName := map[string]*body{}
	for _, b := range all {
		byName[b.Name] = b
	}
	var found []kinship
	for _, heirs := range groupBy(all, func(b *body) string { return b.Base }) {
		name := heirs[0].Base
		if name == "" {
			continue
		}
		var base []*body
		if b := byName[name]; b != nil && b.Base != name {
			base = []*body{b}
		}
		plain := slices.DeleteFunc(slices.Clone(heirs), func(b *body) bool { return len(b.Statements) > 0 })
		found = append(found, kinship{slices.Concat(base, plain), "they are " + name + " with other constructor arguments", 1, describeArguments})
		if len(plain) < len(heirs) {
			tightness := max(leastTightness, shareOfOneStep(heirs)*0.8)
			found = append(found, kinship{slices.Concat(base, heirs), "they are variations on " + name + ", by inheritance", tightness, describeHeirs})
		}
	}
	return found
}

// clones finds the bodies that are the same but for local names and constants.
func clones(all []*body) []kinship {
	var found []kinship
	for _, group := range groupBy(all, func(b *body) string {
		shapes := []string{b.Base}
		for _, s := range b.Statements {
			shapes = append(shapes, s.Shape)
		}
		return joinKey(shapes)
	}) {
		switch first := group[0]; {
		case first.weight > 0:
			found = append(found, kinship{group, "their bodies are the same but for names and constants", 1, describeConstants})
		case len(first.Statements) > 0:
			found = append(found, kinship{group, "their bodies are the same but for names and constants", leastTightness, describeConstants})
		}
	}
	return found
}

// sameCall finds the short handlers that call one function of the program.
func sameCall(all []*body) []kinship {
	var found []kinship
	for _, callers := range holders(all, func(b *body) []string {
		if len(b.steps) > shortBody {
			return nil
		}
		return b.ownActions()
	}) {
		found = append(found, kinship{callers.members, "they come down to a call of " + callers.trait, 0.9 * shareOfOneStep(callers.members), describeRest})
	}
	return found
}

// sameSend finds the handlers that send one event.
func sameSend(all []*body) []kinship {
	var found []kinship
	for _, senders := range holders(all, func(b *body) []string {
		var events []string
		for _, send := range b.Sends {
			if carrier := bareName(send.Carrier); send.Event != "" && carrier != "" {
				events = append(events, fmt.Sprintf("%s (%s)", send.Event, carrier), carrier)
			} else if name := cmp.Or(send.Event, carrier); name != "" {
				events = append(events, name)
			}
		}
		return distinct(events)
	}) {
		// A carrier can hold events that have little in common.
		tightness := 0.8 * shareOfOneStep(senders.members)
		if !strings.Contains(senders.trait, " ") {
			tightness *= 0.8
		}
		found = append(found, kinship{senders.members, "they all send " + senders.trait, tightness, describeRest})
	}
	return found
}

// shareOfOneStep is how much of these bodies one statement is, on average.
// Each is allowed another one for free, to unpack its event.
func shareOfOneStep(members []*body) float64 {
	sum := 0.0
	for _, b := range members {
		sum += 2 / float64(max(len(b.steps), 1)+1)
	}
	return sum / float64(len(members))
}

type holding struct {
	trait   string
	members []*body
}

// holders returns, for each trait, the bodies that have it.
func holders(all []*body, traits func(*body) []string) []holding {
	var holdings []holding
	index := map[string]int{}
	for _, b := range all {
		for _, trait := range traits(b) {
			if _, ok := index[trait]; !ok {
				index[trait] = len(holdings)
				holdings = append(holdings, holding{trait: trait})
			}
			h := &holdings[index[trait]]
			h.members = append(h.members, b)
		}
	}
	return holdings
}
