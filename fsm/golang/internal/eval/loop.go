package eval

import (
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ir"
)

// maxRounds ends a loop without a counter, which may never end by itself. So
// does a round that meets an unknown condition.
const maxRounds = 1 << 15

// round runs a loop's body once, and reports whether the loop ends and how.
func (in *Interp) round(loop, body *ir.Node) (ending flow, done bool) {
	condition := in.condition
	ending = in.exec(body)
	in.condition = condition
	switch {
	case ending.kind == proceeds, ending.kind == continues && ending.leaves(loop):
		return flow{}, false
	case ending.kind == breaks && ending.leaves(loop):
		return flow{}, true
	}
	return ending, true
}

// blindRound stands for any number of rounds: what the body counts becomes
// unknown, and what it adds may or may not be there.
func (in *Interp) blindRound(loop, body *ir.Node, begin func()) flow {
	condition := in.condition
	in.forget(body)
	in.fork(arm{run: func() flow {
		begin()
		ending, _ := in.round(loop, body)
		return ending
	}}, arm{run: func() flow { return flow{} }})
	in.forget(body)
	in.condition = condition
	return flow{}
}

// forget makes unknown the numbers and strings that some code assigns.
func (in *Interp) forget(code *ir.Node) {
	code.Walk(func(node *ir.Node) {
		in.spend(1)
		if node.Op != ir.Assign {
			return
		}
		for _, target := range node.Kids[:node.Int] {
			if kind := target.Type.Kind; target.Op == ir.Local && (kind == ir.Int || kind == ir.String || kind == ir.Bool) {
				in.store(target, in.unknown(in.span(target), "the variable "+target.Name))
			}
		}
	})
}

func (in *Interp) forLoop(node *ir.Node) flow {
	test, post, body := node.Kids[0], node.Kids[1], node.Kids[2]
	for rounds, epochs := 0, in.epochs; ; rounds++ {
		holds, known := true, true
		if test.Op != ir.None {
			holds, known = truth(in.eval(test))
		}
		counted := test.Op != ir.None && post.Op != ir.None
		if !known || !counted && (rounds > maxRounds || in.epochs != epochs) {
			in.forget(post)
			return in.blindRound(node, body, func() {})
		}
		if !holds {
			return flow{}
		}
		if ending, done := in.round(node, body); done {
			return ending
		}
		in.exec(post)
	}
}

func (in *Interp) rangeLoop(node *ir.Node) flow {
	return in.rangeOver(node, in.eval(node.Kids[2]))
}

func (in *Interp) rangeOver(node *ir.Node, operand Value) flow {
	switch operand := operand.(type) {
	case Nil:
		return flow{}
	case *pointer:
		if _, twice := operand.target.value.(*pointer); !twice {
			return in.rangeOver(node, operand.target.value)
		}
	case *Choice:
		var arms []arm
		for _, option := range Options(operand) {
			arms = append(arms, arm{option.Guard, func() flow { return in.rangeOver(node, option.Value) }})
		}
		return in.fork(arms...)
	case *List:
		return in.rangeList(node, operand)
	case *Map:
		return in.rangeMap(node, operand)
	case *Scalar:
		if operand.Kind == ir.Int {
			for i := range operand.Int {
				if ending, done := in.element(node, in.integer(in.span(node), i, operand.Type), Nil{}); done {
					return ending
				}
			}
			return flow{}
		}
	}
	return in.rangeBlind(node, operand)
}

func (in *Interp) rangeBlind(node *ir.Node, cause Value) flow {
	return in.blindRound(node, node.Kids[3], func() {
		in.store(node.Kids[0], in.derived(node, "what this loop ranges over", cause))
		in.store(node.Kids[1], in.derived(node, "what this loop ranges over", cause))
	})
}

func (in *Interp) rangeList(node *ir.Node, list *List) flow {
	for i, item := range list.items {
		var index Value = in.integer(in.span(node), int64(i), "")
		if list.uncertain {
			index = in.unknown(in.span(node), "the index of this loop")
		}
		if ending, done := in.element(node, index, item.value); done {
			return ending
		}
	}
	return flow{}
}

func (in *Interp) rangeMap(node *ir.Node, entries *Map) flow {
	if list := in.asList(entries, node.Type); list != nil {
		return in.rangeList(node, list)
	}
	for key, value := range entries.Entries {
		if ending, done := in.element(node, key, value); done {
			return ending
		}
	}
	if entries.Open != nil {
		return in.rangeBlind(node, entries.Open)
	}
	return flow{}
}

// element runs the round of one element, which may be there only under a condition.
func (in *Interp) element(node *ir.Node, key, value Value) (flow, bool) {
	run := func(value Value) (flow, bool) {
		if node.Type.Kind == ir.Struct {
			value = in.copied(value)
		}
		in.store(node.Kids[0], key)
		in.store(node.Kids[1], value)
		return in.round(node, node.Kids[3])
	}
	choice, ok := value.(*Choice)
	if !ok {
		return run(value)
	}
	condition := in.condition
	arms := []arm{{run: func() flow { return flow{} }}}
	for _, option := range Options(choice) {
		arms = append(arms, arm{option.Guard, func() flow {
			ending, _ := run(option.Value)
			return ending
		}})
	}
	in.fork(arms...)
	in.condition = condition
	return flow{}, in.Exhausted()
}
