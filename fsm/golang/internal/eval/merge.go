package eval

import "slices"

// merge returns the value that stands for several.
func (in *Interp) merge(options []Option) Value {
	if len(options) == 0 {
		return Nil{}
	}
	if !slices.ContainsFunc(options, func(o Option) bool { return !same(o.Value, options[0].Value) }) {
		return options[0].Value
	}
	if list := in.mergeLists(options); list != nil {
		return list
	}
	if several := in.mergeTuples(options); several != nil {
		return several
	}
	return in.choose(options)
}

// choose returns the choice among some values, each of them listed once.
func (in *Interp) choose(options []Option) Value {
	choice := &Choice{Span: Span{Pos: options[0].Value.Where()}}
	index := map[optionKey]int{}
	for _, outer := range options {
		for _, inner := range allOptions(outer.Value) {
			if !in.spend(1) || len(choice.Options) > maxOptions+len(options) {
				return in.unknown(choice.Span, "a value that depends on too many conditions")
			}
			guard, key := And(outer.Guard, inner.Guard), keyOf(inner.Value)
			if i, seen := index[key]; seen {
				choice.Options[i].Guard = or(choice.Options[i].Guard, guard)
			} else {
				index[key], choice.Options = len(choice.Options), append(choice.Options, Option{inner.Value, guard})
			}
		}
	}
	if len(choice.Options) == 1 {
		return choice.Options[0].Value
	}
	return choice
}

// An optionKey is equal for options that need not be told apart.
type optionKey struct {
	object Object
	class  string
}

func keyOf(v Value) optionKey {
	switch v := v.(type) {
	case *Unknown:
		if v.name == "" {
			return optionKey{class: "unknown"}
		}
	case Absent:
		return optionKey{class: "absent"}
	case *Scalar:
		return optionKey{ObjectOf(v), v.Type}
	}
	return optionKey{object: ObjectOf(v)}
}

func or(a, b string) string {
	switch {
	case a == "" || b == "":
		return ""
	case a == b || len(a)+len(b) > maxGuardBytes:
		return a
	}
	return a + " || " + b
}

func same(a, b Value) bool {
	switch a := a.(type) {
	case *Scalar:
		b, ok := b.(*Scalar)
		return ok && a.Kind == b.Kind && a.Text == b.Text && a.Int == b.Int && a.Type == b.Type
	case *Struct:
		b, ok := b.(*Struct)
		return ok && a.structState == b.structState
	case Nil:
		_, ok := b.(Nil)
		return ok
	}
	return a == b
}

// mergeLists joins lists into their common start and the rest of each, under its condition.
func (in *Interp) mergeLists(options []Option) *List {
	lists := make([]*List, len(options))
	var shortest *List
	for i, option := range options {
		switch value := option.Value.(type) {
		case *List:
			lists[i] = value
		case Nil:
			lists[i] = &List{}
		default:
			return nil
		}
		if shortest == nil || len(lists[i].items) < len(shortest.items) {
			shortest = lists[i]
		}
	}
	common := len(shortest.items)
	merged := *shortest
	for _, list := range lists {
		shared := 0
		for shared < common && list.items[shared] == shortest.items[shared] {
			shared++
		}
		if common = shared; merged.Pos.Line == 0 {
			merged.Span, merged.Type = list.Span, list.Type
		}
	}
	in.spend(len(shortest.items) / 16)
	var rest []Value
	for i, list := range lists {
		for _, item := range list.items[common:] {
			rest = append(rest, maybe(item.value, options[i].Guard))
		}
	}
	merged.items = merged.items[:common]
	return in.appended(&merged, rest...)
}

func (in *Interp) mergeTuples(options []Option) *tuple {
	width := 0
	for _, option := range options {
		if several, ok := option.Value.(*tuple); ok {
			width = max(width, len(several.values))
		}
	}
	if width == 0 {
		return nil
	}
	merged := &tuple{}
	for i := range width {
		column := make([]Option, len(options))
		for j, option := range options {
			column[j] = Option{in.component(option.Value, i), option.Guard}
		}
		merged.values = append(merged.values, in.merge(column))
	}
	return merged
}

// component returns the i-th result of a call.
func (in *Interp) component(v Value, i int) Value {
	if several, ok := v.(*tuple); ok && i < len(several.values) {
		return several.values[i]
	}
	if i == 0 {
		return v
	}
	return in.unknown(Span{Pos: v.Where()}, "the result of this call")
}

// maybe returns an element that is there only under a condition.
func maybe(v Value, guard string) *Choice {
	choice := &Choice{Span: Span{Pos: v.Where()}}
	for _, option := range Options(v) {
		choice.Options = append(choice.Options, Option{option.Value, And(guard, option.Guard)})
	}
	choice.Options = append(choice.Options, Option{Value: Absent{}})
	return choice
}
