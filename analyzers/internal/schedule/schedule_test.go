package schedule_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/fsmaudit/fsmaudit/analyzers/internal/schedule"
)

func TestFacts(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), schedule.Analyzer, "calls")
}
