// Package golang extracts state machines from Go source.
package golang

import (
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/inferred"
	"github.com/fsmaudit/fsmaudit/fsm/golang/internal/ruleset"
	"github.com/fsmaudit/fsmaudit/internal/settings"
)

// Analyzer finds the state machines of a package. It reports no diagnostics;
// its result is a *[Result]. It also runs on packages with type errors.
var Analyzer = &analysis.Analyzer{
	Name:             "fsmextract",
	Doc:              "extract the state machines of a package",
	Requires:         []*analysis.Analyzer{inspect.Analyzer, settings.Analyzer},
	Run:              run,
	ResultType:       reflect.TypeFor[*Result](),
	RunDespiteErrors: true,
}

// A Result is what one package declares, in source order.
type Result struct {
	Machines []*fsm.Machine
	RuleSets []fsm.RuleSet
}

func run(pass *analysis.Pass) (any, error) {
	result := &Result{}
	result.Machines = append(result.Machines, inferred.Machines(pass, result.Machines)...)
	result.RuleSets = ruleset.Find(pass)

	return result, nil
}
