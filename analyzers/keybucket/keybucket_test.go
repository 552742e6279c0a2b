package keybucket_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/fsmaudit/fsmaudit/analyzers/keybucket"
)

func TestFindings(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), keybucket.Analyzer, "buckets", "sound", "across", "shapes", "illtyped")
}

// ignoreWants lets one source be checked for targets on which it has different findings.
type ignoreWants struct{}

func (ignoreWants) Errorf(string, ...any) {}

func TestSizeOfIntIsThatOfTheTarget(t *testing.T) {
	for arch, want := range map[string]int{"amd64": 0, "386": 1} {
		t.Setenv("GOOS", "linux")
		t.Setenv("GOARCH", arch)
		results := analysistest.Run(ignoreWants{}, analysistest.TestData(), keybucket.Analyzer, "narrow")
		if len(results) != 1 || len(results[0].Diagnostics) != want {
			t.Fatalf("%s: got %+v, want one package with %d findings", arch, results, want)
		}
		for _, finding := range results[0].Diagnostics {
			if !strings.Contains(finding.Message, "int has 32 bits") {
				t.Errorf("%s: the message does not name the size: %s", arch, finding.Message)
			}
		}
	}
}
