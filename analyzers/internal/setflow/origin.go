package setflow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A Kind says what lies at the root of a [Place].
type Kind uint8

// The roots of places.
const (
	Unknown Kind = iota // the result of a call that could not be followed
	Fresh               // made by the function
	Input               // the receiver or a parameter
	Global              // a package-level variable
	Getter              // the result of an interface's getter
)

// element is the step in a path from a slice, array or map to any of its elements.
const element = "[]"

// maxSteps bounds the paths that loops over linked structures would grow.
const maxSteps = 6

// A Place is where a set lives: a root, and the fields and elements that lead on from it.
type Place struct {
	Kind Kind
	ID   int    // the index of an input, or the position at which a value was made
	Name string // a global's "import/path.name", or the text of a getter
	Path string // such as ".byColour[]"
}

// Shared reports whether code outside the function can see the place.
func (p Place) Shared() bool { return p.Kind >= Input }

// Indexed reports whether the place stands for many: the elements of something, or a getter's results.
func (p Place) Indexed() bool { return p.Kind == Getter || strings.Contains(p.Path, element) }

// InField reports whether a field lies on the way from the root to the place.
func (p Place) InField() bool { return strings.Contains(p.Path, ".") }

// within reports whether p is q or a part of q.
func (p Place) within(q Place) bool {
	rest, ok := strings.CutPrefix(p.Path, q.Path)
	p.Path = q.Path
	return ok && p == q && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (p Place) child(step string) Place {
	if strings.Count(p.Path, ".")+strings.Count(p.Path, element) >= maxSteps {
		return Place{}
	}
	p.Path += step
	return p
}

// holder returns the struct of which the place is a field.
func (p Place) holder() (Place, bool) {
	dot := strings.LastIndexByte(p.Path, '.')
	if dot < 0 || strings.HasSuffix(p.Path, element) {
		return Place{}, false
	}
	p.Path = p.Path[:dot]
	return p, true
}

// steps splits a path into its fields and elements.
func steps(path string) []string {
	var all []string
	for path != "" {
		end := strings.IndexAny(path[1:], ".[") + 1
		if end == 0 {
			end = len(path)
		}
		all, path = append(all, path[:end]), path[end:]
	}
	return all
}

// An Origin is a place that a value may refer to, and how the value got there.
type Origin struct {
	Place
	// Slot names the field that the set was loaded from, in any value of its struct:
	// "Manager.scheduled", or "Index.postings[]" for the field's elements.
	Slot   string
	Source ast.Expr    // the expression that loaded it
	Alias  *types.Var  // the local variable that held it last, if any
	Via    *types.Func // the function that returned it, if any
	// CopiedAt is set when the value is a shallow copy, which shares the place's storage.
	CopiedAt ast.Expr
	// First says that the set was picked for being the first of several.
	First bool

	truncated bool // resliced, so that an append overwrites members
}

// Direct reports whether the code spelled out the place itself.
func (o Origin) Direct() bool { return o.Alias == nil && o.Via == nil }

// A value is the places that an expression may refer to. It is empty for nil and for scalars.
// Values are never changed in place.
type value []Origin

// maxOrigins bounds a value; origins beyond it are forgotten, which can only hide a finding.
const maxOrigins = 8

func (v value) has(place Place) bool {
	return slices.ContainsFunc(v, func(o Origin) bool { return o.Place == place })
}

func (v value) shared() bool { return slices.ContainsFunc(v, Origin.Shared) }

func (v value) private() bool {
	return slices.ContainsFunc(v, func(o Origin) bool { return !o.Shared() })
}

func (v value) union(w value) value {
	if len(v) == 0 {
		return w
	}
	for _, origin := range w {
		if len(v) < maxOrigins && !v.has(origin.Place) {
			v = append(slices.Clip(v), origin)
		}
	}
	return v
}

// with returns the value with an edit applied to each origin.
func (v value) with(edit func(*Origin)) value {
	v = slices.Clone(v)
	for i := range v {
		edit(&v[i])
	}
	return v
}

func (v value) without(drop func(Origin) bool) value {
	return slices.DeleteFunc(slices.Clone(v), drop)
}

func madeAt(kind Kind, at ast.Node) value {
	return value{{Place: Place{Kind: kind, ID: int(at.End())}}}
}

// GlobalName returns the name by which a [Place] refers to a package-level variable.
func GlobalName(global *types.Var) string { return global.Pkg().Path() + "." + global.Name() }
