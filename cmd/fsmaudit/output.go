package main

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fsmaudit/fsmaudit/internal/atomicfile"
)

// formatByExtension lets the name given to -o choose the format.
var formatByExtension = map[string]string{
	".txt": "text", ".md": "markdown", ".csv": "csv", ".json": "json", ".sarif": "sarif",
	".dot": "dot", ".gv": "dot", ".svg": "svg", ".mmd": "mermaid", ".mermaid": "mermaid",
	".png": "png", ".pdf": "pdf", ".html": "html",
}

// outputFlags are --format and -o.
type outputFlags struct {
	format  string
	path    string
	formats []string
}

// register adds the flags to a command. The first format is the default.
func (f *outputFlags) register(command *cobra.Command, formats ...string) {
	f.formats = formats
	command.Flags().StringVar(&f.format, "format", "", fmt.Sprintf("`FORMAT`: %s (default: by the extension of -o, else %s)", strings.Join(formats, ", "), formats[0]))
	command.Flags().StringVarP(&f.path, "output", "o", "", "write to `FILE`, not to stdout")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
}

// chooseFormat returns the format to write. Call it before any slow work.
func (f *outputFlags) chooseFormat() (string, error) {
	if f.format == "" {
		if format := formatByExtension[strings.ToLower(filepath.Ext(f.path))]; slices.Contains(f.formats, format) {
			return format, nil
		}
		return f.formats[0], nil
	}
	if !slices.Contains(f.formats, f.format) {
		return "", fmt.Errorf("unknown format %q; the formats are %s", f.format, strings.Join(f.formats, ", "))
	}
	return f.format, nil
}

func (f *outputFlags) toStdout() bool { return f.path == "" || f.path == "-" }

// write sends what produce writes to stdout, or replaces the file with it.
func (f *outputFlags) write(command *cobra.Command, produce func(io.Writer) error) error {
	var content bytes.Buffer
	if err := produce(&content); err != nil {
		return err
	}
	if !f.toStdout() {
		return atomicfile.Write(f.path, content.Bytes())
	}
	_, err := content.WriteTo(command.OutOrStdout())
	return err
}
