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

func (k kinship) worth() float64 { return k.tightness * math.Sqrt(math.Sqrt(float64(len(k.members)))) }

const (
	leastTightness = 0.25
	// shortBody is the most statements that a handler can have and still come down to one call.
	shortBody = 6
	// A family with no more than fewMore members beyond another all but repeats it.
	fewMore = 2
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
				within := common[i] == len(k.members) && len(larger.members) <= len(k.members)+fewMore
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
		// A class that replaces what it would inherit has its base in name only.
		heirs = slices.DeleteFunc(heirs, func(b *body) bool {
			return len(b.Statements) > 0 && !slices.ContainsFunc(b.Statements, func(s fsm.Statement) bool { return strings.Contains(s.Shape, "super .") })
		})
		plain := slices.DeleteFunc(slices.Clone(heirs), func(b *body) bool { return len(b.Statements) > 0 })
		found = append(found, kinship{slices.Concat(base, plain), "they are " + name + " with other constructor arguments", 1, describeArguments})
		if len(plain) < len(heirs) {
			// What they inherit is shared already, so they matter only if they add little.
			added := 0
			for _, b := range heirs {
				added += len(b.steps)
			}
			tightness := 2 / (2 + float64(added)/float64(len(heirs)))
			found = append(found, kinship{slices.Concat(base, heirs), "they are variations on " + name + ", by inheritance", min(tightness, 0.6), describeHeirs})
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
		if len(group[0].Statements) > 0 {
			found = append(found, kinship{group, "their bodies are the same but for names and constants", 1, describeConstants})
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
		tightness := meanShare(callers.members, func(b *body) float64 {
			return b.share(func(s step) bool { return s.action == callers.trait })
		})
		found = append(found, kinship{callers.members, "they come down to a call of " + callers.trait, 0.9 * tightness, describeRest})
	}
	return found
}

// sameSend finds the handlers that send one event. Where those that leave it
// to a helper make a family loose, the others make one of their own.
func sameSend(all []*body) []kinship {
	senders := func(counts func(fsm.Send) bool) []holding {
		return holders(all, func(b *body) []string {
			var events []string
			for _, send := range b.Sends {
				if name := sendName(send); name != "" && counts(send) {
					events = append(events, name)
				}
			}
			return distinct(events)
		})
	}
	kinshipOf := func(h holding, how string) kinship {
		tightness := meanShare(h.members, func(b *body) float64 { return b.shareOfSending(h.trait) })
		return kinship{h.members, "they all send " + h.trait + how, 0.85 * tightness, describeRest}
	}
	var found []kinship
	tightSize := map[string]int{}
	for _, h := range senders(func(fsm.Send) bool { return true }) {
		if k := kinshipOf(h, ""); k.tightness >= leastTightness {
			found, tightSize[h.trait] = append(found, k), len(h.members)
		}
	}
	for _, h := range senders(func(send fsm.Send) bool { return len(send.Via) == 0 }) {
		if size := tightSize[h.trait]; size == 0 || size > len(h.members)+fewMore {
			found = append(found, kinshipOf(h, " in their own bodies"))
		}
	}
	return found
}

func sendName(send fsm.Send) string {
	carrier := bareName(send.Carrier)
	if send.Event != "" && carrier != "" {
		return fmt.Sprintf("%s (%s)", send.Event, carrier)
	}
	return cmp.Or(send.Event, carrier)
}

func meanShare(members []*body, share func(*body) float64) float64 {
	sum := 0.0
	for _, b := range members {
		sum += share(b)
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
