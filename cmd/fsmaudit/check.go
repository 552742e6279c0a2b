package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fsmaudit/fsmaudit/internal/scan"
	"github.com/fsmaudit/fsmaudit/reports"
)

func newCheckCommand() *cobra.Command {
	var source sourceFlags
	var output outputFlags
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Run the lint passes and find machine defects",
		RunE: func(command *cobra.Command, paths []string) error {
			format, err := output.chooseFormat()
			if err != nil {
				return err
			}
			options, err := source.options(paths)
			if err != nil {
				return err
			}
			options.Checks = true
			result, err := runScan(command, options)
			if err != nil {
				return err
			}
			err = output.write(command, func(w io.Writer) error {
				if format == "json" {
					return reports.JSON(w, reports.Document{Findings: scan.Reported(result.Findings), Errors: result.Problems})
				}
				for _, finding := range result.Findings {
					fmt.Fprintf(w, "%s: %s (%s)\n", finding.Pos, finding.Message, finding.Check)
					for _, related := range finding.Related {
						fmt.Fprintf(w, "\t%s: %s\n", related.Pos, related.Message)
					}
				}
				return nil
			})
			if err == nil && len(result.Problems) == 0 && len(result.Findings) > 0 {
				return exitFindings
			}
			if err != nil {
				return err
			}
			return outcome(result)
		},
	}
	source.register(command, true)
	output.register(command, "text", "json")
	return command
}
