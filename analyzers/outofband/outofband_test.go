package outofband_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/fsmaudit/fsmaudit/analyzers/outofband"
)

func Test(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), outofband.Analyzer, "direct", "decoded", "admin", "staged", "checkpoints", "orderly", "illtyped")
}
