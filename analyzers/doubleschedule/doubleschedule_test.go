package doubleschedule_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/fsmaudit/fsmaudit/analyzers/doubleschedule"
)

func TestAnalyzer(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), doubleschedule.Analyzer,
		"neverset", "nevertested", "async", "cursor", "queue", "batch", "twice", "vocabulary", "illtyped", "shapes/...")
}
