package audit

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// A body is a handler, prepared for comparison.
type body struct {
	*fsm.Handler
	order int // among the machine's bodies
	// steps are the statements that name something. The others, such as a bare
	// "else" or "return", are alike in any two handlers.
	steps []step
	// weights holds the weight of each shape, and weight their sum.
	weights map[string]int
	weight  int
}

type step struct {
	fsm.Statement
	weight int      // how many names it mentions
	calls  []string // the functions that it calls, by their bare names
	// action is the function that it exists to call, if it is a call or returns one.
	action string
}

// keywords are those of Go and Java that can stand in a statement.
var keywords = setOf(strings.Fields(`_ assert break case catch continue default defer do else fallthrough final finally for func go
	if instanceof new nil null range return select super switch synchronized this throw try var while`))

// assertions are the calls by which Java code states what it takes for granted.
var assertions = setOf([]string{"checkState", "checkArgument", "checkNotNull", "requireNonNull"})

// bodies returns the handlers that a machine's transitions run and whose source is known.
func bodies(m *fsm.Machine) []*body {
	used := map[string]bool{}
	for _, d := range m.Declarations {
		used[d.Handler] = true
		for _, t := range d.Transitions {
			used[t.Handler] = true
		}
	}
	var all []*body
	for i := range m.Handlers {
		if h := &m.Handlers[i]; used[h.Name] {
			all = append(all, newBody(h, len(all)))
		}
	}
	return all
}

func newBody(h *fsm.Handler, order int) *body {
	b := &body{Handler: h, order: order, weights: map[string]int{}}
	for _, statement := range h.Statements {
		if s := readStep(statement); s.weight > 0 {
			b.steps = append(b.steps, s)
			b.weights[s.Shape] += s.weight
			b.weight += s.weight
		}
	}
	return b
}

func readStep(statement fsm.Statement) step {
	s := step{Statement: statement}
	tokens := strings.Fields(statement.Shape)
	depth, isCall := 0, true
	for i, token := range tokens {
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case !isName(token):
			assigns := depth == 0 && strings.HasSuffix(token, "=")
			isCall = isCall && !assigns && !(i == 0 && slices.Contains([]string{"if", "for", "while", "switch", "case", "else", "throw"}, token))
		default:
			s.weight++
			if i+1 < len(tokens) && tokens[i+1] == "(" {
				s.calls = append(s.calls, token)
				if depth == 0 {
					s.action = token
				}
			}
		}
	}
	if !isCall || isAccessor(s.action) || assertions[s.action] {
		s.action = ""
	}
	return s
}

func isName(token string) bool {
	first := []rune(token)[0]
	return !keywords[token] && (unicode.IsLetter(first) || first == '_' || first == '$')
}

// isAccessor reports whether a function, by its name, only reads.
func isAccessor(name string) bool {
	return slices.ContainsFunc([]string{"get", "Get", "is", "Is", "has", "Has"}, func(prefix string) bool {
		rest, ok := strings.CutPrefix(name, prefix)
		return ok && (rest == "" || !unicode.IsLower([]rune(rest)[0]))
	})
}

// ownActions returns the program's own functions that the body calls for
// their effect, without those that only dispatch an event made on the spot.
func (b *body) ownActions() []string {
	own, carriers := map[string]bool{}, map[string]bool{}
	for _, call := range b.Calls {
		own[bareName(call)] = true
	}
	for _, send := range b.Sends {
		carriers[bareName(send.Carrier)] = true
	}
	var actions []string
	for _, s := range b.steps {
		if own[s.action] && !s.callsAny(carriers) {
			actions = append(actions, s.action)
		}
	}
	return distinct(actions)
}

// share is how much of the body the chosen statements are. They count double,
// since the rest often only prepares them.
func (b *body) share(chosen func(step) bool) float64 {
	weight := 0
	for _, s := range b.steps {
		if chosen(s) {
			weight += s.weight
		}
	}
	return 2 * float64(weight) / float64(max(1, b.weight+weight))
}

// shareOfSending is how much of the body serves to make the named send.
func (b *body) shareOfSending(name string) float64 {
	// What else a helper does is not known, and is taken to be most of it.
	const helperShare = 0.25
	lines, carriers, helpers := map[int]bool{}, map[string]bool{}, map[string]bool{}
	for _, send := range b.Sends {
		switch {
		case sendName(send) != name:
		case len(send.Via) == 0:
			lines[send.Pos.Line], carriers[bareName(send.Carrier)] = true, true
		case len(send.Via) == 1:
			helpers[bareName(send.Via[0])] = true
		}
	}
	return max(b.share(func(s step) bool { return lines[s.Line] || s.callsAny(carriers) }),
		helperShare*b.share(func(s step) bool { return s.callsAny(helpers) }))
}

func (s step) callsAny(functions map[string]bool) bool {
	return slices.ContainsFunc(s.calls, func(call string) bool { return functions[call] })
}

func bareName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// likeness is 1 for two bodies with the same statements, and 0 for two with
// none in common. It is the geometric mean of the shares that they have in common.
func likeness(a, b *body) float64 {
	weight, shapes := 0, 0
	for shape, w := range a.weights {
		if other := b.weights[shape]; other > 0 {
			weight += min(w, other)
			shapes++
		}
	}
	// A single statement in common makes no copy.
	if shapes < 2 {
		return 0
	}
	return float64(weight) / math.Sqrt(float64(a.weight)*float64(b.weight))
}
