// Package settings hands the project's configuration to the passes, under every driver.
package settings

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/fsmaudit/fsmaudit/internal/config"
)

// Analyzer's result is the *config.Config that holds for a package.
var Analyzer = &analysis.Analyzer{
	Name:             "fsmaudit",
	Doc:              "hold the settings that the other passes share",
	Run:              func(*analysis.Pass) (any, error) { return &config.Config{}, nil },
	ResultType:       reflect.TypeFor[*config.Config](),
	RunDespiteErrors: true,
}

// Of returns the configuration for a pass that requires [Analyzer].
func Of(pass *analysis.Pass) *config.Config {
	return pass.ResultOf[Analyzer].(*config.Config)
}
