package config

import (
	"flag"
	"fmt"
	"slices"
	"strings"
)

// RegisterFlags defines the flags that add to a vocabulary. Each may be repeated.
func (v *Vocabulary) RegisterFlags(flags *flag.FlagSet) {
	flags.Var((*nameList)(&v.ScheduleCalls), "schedule-calls", "more functions that schedule a task, as `Name,Type.Name`")
	flags.Var((*nameList)(&v.InitMethods), "init-methods", "more methods that run before the start hook, as `Name,Type.Name`")
	flags.Var((*nameList)(&v.StartMethods), "start-methods", "more start hooks, as `Name,Type.Name`")
	flags.Var((*setTypeList)(&v.SetTypes), "set-types", "more sets that change in place, as `path.Type:Mutator+Mutator[:Cloner]`")
}

// With returns a vocabulary that holds the words of both.
func (v Vocabulary) With(more Vocabulary) Vocabulary {
	return Vocabulary{
		ScheduleCalls: slices.Concat(v.ScheduleCalls, more.ScheduleCalls),
		InitMethods:   slices.Concat(v.InitMethods, more.InitMethods),
		StartMethods:  slices.Concat(v.StartMethods, more.StartMethods),
		SetTypes:      slices.Concat(v.SetTypes, more.SetTypes),
	}
}

func split(text string, separator rune) []string {
	return strings.FieldsFunc(text, func(char rune) bool { return char == separator || char == ' ' })
}

type nameList []string

func (l *nameList) String() string { return strings.Join(*l, ",") }

func (l *nameList) Set(text string) error {
	*l = append(*l, split(text, ',')...)
	return nil
}

type setTypeList []SetType

func (l *setTypeList) String() string {
	var items []string
	for _, set := range *l {
		items = append(items, set.Type+":"+strings.Join(set.Mutators, "+")+":"+strings.Join(set.Cloners, "+"))
	}
	return strings.Join(items, ",")
}

func (l *setTypeList) Set(text string) error {
	for _, item := range split(text, ',') {
		name, methods, _ := strings.Cut(item, ":")
		mutators, cloners, _ := strings.Cut(methods, ":")
		if !isQualified(name) || mutators == "" {
			return fmt.Errorf("%q is not of the form example.com/sets.Set:Add+Remove or example.com/sets.Set:Add+Remove:Clone", item)
		}
		*l = append(*l, SetType{Type: name, Mutators: split(mutators, '+'), Cloners: split(cloners, '+')})
	}
	return nil
}
