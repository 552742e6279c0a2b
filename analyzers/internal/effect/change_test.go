package effect_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/effect"
)

const declarations = `package p
type set struct{}
func (set) Add(int) {}
func (set) Remove(int) {}
func (set) Store(bool) {}
type state int
const idle state = 0
type manager struct { n int; flag bool; list []int; marks map[int]bool; set set; state state }
`

func TestKindOfChange(t *testing.T) {
	for statement, want := range map[string]effect.Kind{
		"m.n++":                       effect.Raise,
		"m.n = m.n + i":               effect.Raise,
		"m.n += -1":                   effect.Lower,
		"m.n = i":                     effect.Assign,
		"m.n = 0":                     effect.Reset,
		"m.flag = true":               effect.Raise,
		"m.flag = false":              effect.Reset,
		"m.state = idle":              effect.Assign,
		"m.list = append(m.list, i)":  effect.Raise,
		"m.list = append(m.list[:0])": effect.Assign,
		"m.list = m.list[1:]":         effect.Lower,
		"m.list = nil":                effect.Reset,
		"m.marks[i] = true":           effect.Raise,
		"m.marks[i] = false":          effect.Lower,
		"m.marks = map[int]bool{}":    effect.Reset,
		"delete(m.marks, i)":          effect.Lower,
		"clear(m.marks)":              effect.Reset,
		"m.set.Add(i)":                effect.Raise,
		"m.set.Add(-1)":               effect.Lower,
		"m.set.Remove(i)":             effect.Lower,
		"m.set.Store(false)":          effect.Reset,
	} {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", declarations+"func f(m *manager, i int) {"+statement+"}", 0)
		if err != nil {
			t.Fatal(err)
		}
		info := &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		}
		if _, err := new(types.Config).Check("p", fset, []*ast.File{file}, info); err != nil {
			t.Fatal(err)
		}
		changes := effect.Changes(info, file.Decls[len(file.Decls)-1])
		if len(changes) != 1 || changes[0].Kind != want || !changes[0].Var().IsField() {
			t.Errorf("%s makes %+v, want one change of kind %d to a field", statement, changes, want)
		}
	}
}
