package outcome_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/outcome"
)

func TestFacts(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), outcome.Analyzer, "predicates")
}
