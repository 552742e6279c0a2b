// Package pins holds the module's requirements in go.mod until the packages that use them exist.
package pins

import (
	_ "github.com/agnivade/levenshtein"
	_ "github.com/aymanbagabas/go-udiff"
	_ "github.com/bits-and-blooms/bitset"
	_ "github.com/bmatcuk/doublestar/v4"
	_ "github.com/emicklei/dot"
	_ "github.com/goccy/go-graphviz"
	_ "github.com/golangci/plugin-module-register/register"
	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	_ "github.com/rogpeppe/go-internal/testscript"
	_ "github.com/spf13/cobra"
	_ "go.uber.org/goleak"
	_ "go.yaml.in/yaml/v3"
	_ "golang.org/x/mod/zip"
	_ "golang.org/x/sync/errgroup"
	_ "golang.org/x/term"
	_ "golang.org/x/text/width"
	_ "golang.org/x/tools/go/analysis/analysistest"
	_ "golang.org/x/tools/go/analysis/unitchecker"
	_ "pgregory.net/rapid"
)
