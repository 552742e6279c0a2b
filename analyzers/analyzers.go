// Package analyzers lists fsmaudit's go/analysis passes.
package analyzers

import (
	"golang.org/x/tools/go/analysis"
)

// All returns the passes, in the order of the manual.
func All() []*analysis.Analyzer {
	return []*analysis.Analyzer{}
}
