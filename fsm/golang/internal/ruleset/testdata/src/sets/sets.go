package sets

type Rule struct {
	Name string
	When func() bool
	Then func()
}

func ready() bool { return true }
func launch()     {}

func newRule(name string, when func() bool, then func()) Rule { return Rule{name, when, then} }

var cleanUp = Rule{When: ready}

var taskRules = []Rule{ // want `^taskRules: first, launch, rule 3, made, cleanUp\.`
	{Name: "first"},
	{When: ready, Then: launch},
	{Then: func() {}},
	newRule("made", ready, launch),
	cleanUp,
}

var pointers = [...]*Rule{{Name: "a"}, 1: &Rule{Name: "b"}} // want `^pointers: a, b\.`

var repairRules = []struct { // want `^repairRules: launch\.`
	cond   func() bool
	action func()
}{{ready, launch}}

type pool struct{ rules []Rule }

func (p *pool) Add(rule Rule) { p.rules = append(p.rules, rule) }

func (p *pool) AddRule(name string, when func() bool, then func()) { p.Add(newRule(name, when, then)) }

func newPool(rules ...Rule) *pool { return &pool{rules: rules} }

func (p *pool) setUp(other *pool, backup bool) {
	p.AddRule("a", ready, launch) // want `^pool.setUp.p: a, b\.`
	other.Add(Rule{Name: "c"})    // want `^pool.setUp.other: c\.`
	p.Add(Rule{Name: "b"})

	list := []Rule{{Name: "d"}} // want `^pool.setUp.list: d, e, f\.`
	if backup {
		list = append(list, Rule{Name: "e"}, Rule{Name: "f"})
	}
	_ = newPool(list...)
}

func defaults() *pool { return newPool(Rule{Name: "g"}, cleanUp) } // want `^defaults: g, cleanUp\.`

type policyRule interface {
	Applies() bool
	Fire()
}

type evict struct{}

func (evict) Applies() bool { return true }
func (evict) Fire()         {}

var policy = []policyRule{evict{}, &evict{}} // want `^policy: evict, evict\.`

// None of these is a rule set.
var (
	none  = []Rule{}
	steps = []struct {
		check func() bool
		run   func()
	}{{ready, launch}}
	transitionRules = []struct {
		from, to int
		guard    func() bool
		action   func()
	}{{0, 1, ready, launch}}
	firewallRules = []struct{ port int }{{22}}
	broken        = append([]missing{{1}}, unknown(1), 2)
)
