// Package golangci registers fsmaudit's passes as a golangci-lint module
// plugin called "fsmaudit". Import it for that effect alone.
package golangci

import (
	"fmt"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/fsmaudit/fsmaudit/analyzers"
	"github.com/fsmaudit/fsmaudit/internal/config"
)

func init() { register.Plugin("fsmaudit", newPlugin) }

type plugin struct{}

func newPlugin(settings any) (register.LinterPlugin, error) {
	if _, err := register.DecodeSettings[struct{}](settings); err != nil {
		return nil, fmt.Errorf("fsmaudit takes its settings from %s, which every driver reads: %w", config.FileName, err)
	}
	return plugin{}, nil
}

func (plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) { return analyzers.All(), nil }

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
