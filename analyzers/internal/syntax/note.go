package syntax

import (
	"fmt"
	"go/ast"

	"golang.org/x/tools/go/analysis"
)

// Note returns a related position for a diagnostic.
func Note(at ast.Node, format string, args ...any) analysis.RelatedInformation {
	return analysis.RelatedInformation{Pos: at.Pos(), End: at.End(), Message: fmt.Sprintf(format, args...)}
}
