package blockingrule_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/fsmaudit/fsmaudit/analyzers/blockingrule"
)

func TestRulesAndLooplabVersion1(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), blockingrule.Analyzer, "waits", "shapes", "patient", "callbacks", "illtyped")
}

func TestLooplabVersion0(t *testing.T) {
	analysistest.Run(t, filepath.Join(analysistest.TestData(), "v0"), blockingrule.Analyzer, "callbacks")
}
