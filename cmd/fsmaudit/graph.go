package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/fsm/diagram"
	"github.com/fsmaudit/fsmaudit/internal/scan"
)

const flowView = "flow"

var views = []string{string(diagram.Overview), string(diagram.Full), string(diagram.Redundancy), flowView}

type graphCommand struct {
	source   sourceFlags
	output   outputFlags
	machines []string
	view     string
	focus    []string
	events   []string
	check    bool
}

// A drawing is a diagram, and the name of what it shows.
type drawing struct {
	*diagram.Diagram
	name string
}

func newGraphCommand() *cobra.Command {
	c := &graphCommand{}
	command := &cobra.Command{
		Use:   "graph [PATH...]",
		Short: "Draw state machines",
		Long: `Graph draws one state machine to stdout or a file, or each into a folder.
A name without an extension, given to -o, is a folder; it gets svg by default.

The views are:
  overview     the machine folded to be read, with no transition lost
  full         every edge, with its handler
  redundancy   the overview, coloured by duplicated handler or family
  flow         machines as boxes, and the events that they send each other

png and pdf need Graphviz's dot; the other formats need nothing installed.`,
		Example: `  fsmaudit graph -o diagrams
  fsmaudit graph --machine Order -o order.svg
  fsmaudit graph --machine Order --focus Paid --format mermaid
  fsmaudit graph --view flow -o flow.svg ../java-project
  fsmaudit graph --check -o docs/machines`,
		RunE: c.run,
	}
	c.source.register(command, false)
	c.output.register(command, "dot", "svg", "mermaid", "png", "pdf")
	flags := command.Flags()
	flags.Lookup("output").Usage = "write to this file or folder `PATH`, not to stdout"
	flags.StringArrayVar(&c.machines, "machine", nil, "draw the machine called `NAME`; may be repeated")
	flags.StringVar(&c.view, "view", views[0], "`VIEW`: "+strings.Join(views, ", "))
	flags.StringArrayVar(&c.focus, "focus", nil, "draw only what enters or leaves `STATE`; may be repeated")
	flags.StringArrayVar(&c.events, "event", nil, "draw only the transitions on `EVENT`; may be repeated")
	flags.BoolVar(&c.check, "check", false, "write nothing, and exit with 1 if the diagrams at -o are out of date")
	cobra.CheckErr(errors.Join(
		command.RegisterFlagCompletionFunc("machine", c.source.completeMachines),
		command.RegisterFlagCompletionFunc("view", cobra.FixedCompletions(views, cobra.ShellCompDirectiveNoFileComp)),
		command.RegisterFlagCompletionFunc("focus", c.completeNames(func(r *audit.Report) []string { return r.States })),
		command.RegisterFlagCompletionFunc("event", c.completeNames(func(r *audit.Report) []string { return r.Events })),
	))
	return command
}

func (c *graphCommand) run(command *cobra.Command, paths []string) error {
	switch {
	case !slices.Contains(views, c.view):
		return fmt.Errorf("unknown view %q; the views are %s", c.view, strings.Join(views, ", "))
	case c.view == flowView && len(c.focus) > 0:
		return errors.New("the flow view has no states to --focus on; cut it down with --machine or --event")
	}
	target, err := newGraphTarget(&c.output, c.view, c.check)
	if err != nil {
		return err
	}
	result, err := c.source.scan(command, paths)
	if err != nil {
		return err
	}
	warnIfNoMachine(command, result)
	drawings, err := c.draw(result.Machines)
	if err != nil {
		return err
	}
	if !target.isFolder && len(drawings) > 1 && len(c.machines) == 0 {
		names := make([]string, len(drawings))
		for i, d := range drawings {
			names[i] = d.name
		}
		return fmt.Errorf("there are %d machines; write them all with -o FOLDER, or choose one with --machine: %s", len(names), strings.Join(names, ", "))
	}
	drawsAll := len(c.machines)+len(c.focus)+len(c.events)+len(result.Problems) == 0
	err = target.deliver(command, drawings, drawsAll)
	if err == nil || errors.Is(err, exitFindings) && outcome(result) != nil {
		return outcome(result)
	}
	return err
}

func (c *graphCommand) draw(machines []*fsm.Machine) ([]drawing, error) {
	all := c.audit(machines)
	chosen, err := c.choose(all)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	if c.view == flowView {
		options := diagram.FlowOptions{Events: c.events}
		if len(c.machines) > 0 {
			options.Around = chosen
		}
		flow, err := diagram.Flow(all, options)
		return []drawing{{flow, flowView}}, err
	}
	var drawings []drawing
	var lacks []error
	for _, report := range chosen {
		d, err := diagram.Machine(report, diagram.Options{View: diagram.View(c.view), Focus: c.focus, Events: c.events})
		switch {
		case err == nil:
			drawings = append(drawings, drawing{d, report.ID})
		case errors.Is(err, diagram.ErrNoSuchName) && len(c.machines) == 0:
			lacks = append(lacks, err) // the state or event chooses the machines
		default:
			return nil, err
		}
	}
	if len(drawings) == 0 {
		return nil, errors.Join(lacks[:min(len(lacks), problemsShown)]...)
	}
	return drawings, nil
}

// audit does no more work than the view needs.
func (c *graphCommand) audit(machines []*fsm.Machine) []*audit.Report {
	if c.view == string(diagram.Redundancy) {
		return audit.Machines(machines)
	}
	all := audit.Summaries(machines)
	for _, report := range all {
		report.Defects = audit.Defects(report.Machine)
	}
	return all
}

func (c *graphCommand) choose(all []*audit.Report) ([]*audit.Report, error) {
	if len(c.machines) == 0 {
		return all, nil
	}
	return selectMachines(all, c.machines)
}

// completeNames completes the states or the events of the machines chosen so far.
func (c *graphCommand) completeNames(namesOf func(*audit.Report) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, paths []string, prefix string) ([]string, cobra.ShellCompDirective) {
		return c.source.complete(command, paths, prefix, func(result *scan.Result) (names []string) {
			chosen, _ := c.choose(audit.Summaries(result.Machines))
			for _, report := range chosen {
				names = append(names, namesOf(report)...)
			}
			return slices.Compact(slices.Sorted(slices.Values(names)))
		})
	}
}
