// Package rule gives every pass what all have in common.
package rule

import (
	"go/parser"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/fsmaudit/fsmaudit/internal/settings"
)

const manualURL = "https://github.com/fsmaudit/fsmaudit/blob/main/docs/checks.md"

// Define completes a pass that has a Name and a Run. docFile is the source of
// its doc.go, whose package comment from "NAME: " on becomes the pass's help.
//
// The pass may read [settings.Of], and it also runs on packages with type errors.
func Define(docFile string, analyzer *analysis.Analyzer) *analysis.Analyzer {
	analyzer.Doc = extractHelp(docFile, analyzer.Name)
	analyzer.URL = manualURL + "#" + analyzer.Name
	analyzer.RunDespiteErrors = true
	analyzer.Requires = append(analyzer.Requires, settings.Analyzer)
	return analyzer
}

func extractHelp(docFile, name string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "doc.go", docFile, parser.ParseComments|parser.PackageClauseOnly)
	if err != nil {
		panic(err)
	}
	_, help, found := strings.Cut(file.Doc.Text(), "\n"+name+": ")
	if !found {
		panic("the package comment has no line that starts with " + name + ": ")
	}
	return strings.TrimSpace(help)
}
