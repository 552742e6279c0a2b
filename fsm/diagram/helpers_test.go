package diagram_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/fsm/diagram"
)

// table makes a machine of rows "FROM,FROM EVENT TO,TO [HANDLER]", the first
// source being initial. A loop without a handler ignores its event.
func table(rows ...string) *fsm.Machine {
	m := &fsm.Machine{Name: "Job", Style: fsm.StateMachineFactory, Closed: true}
	for line, row := range rows {
		fields := append(strings.Fields(row), "")
		targets := strings.Split(fields[2], ",")
		for from := range strings.SplitSeq(fields[0], ",") {
			declaration := fsm.Declaration{Handler: fields[3], Pos: fsm.Position{File: "Job.java", Line: line + 1}}
			for _, to := range targets {
				t := fsm.Transition{From: from, Event: fields[1], To: to, Kind: fsm.Normal, Handler: fields[3], Pos: declaration.Pos}
				if to == "." {
					t.To = from
				}
				if len(targets) > 1 {
					t.Kind = fsm.Dynamic
				} else if t.To == from && t.Handler == "" {
					t.Kind = fsm.Ignore
				}
				declaration.Transitions = append(declaration.Transitions, t)
			}
			m.Declarations = append(m.Declarations, declaration)
		}
	}
	m.Initial = []string{m.Declarations[0].Transitions[0].From}
	return m
}

func job() *fsm.Machine {
	return table(
		"NEW JOB_START RUNNING Start",
		"RUNNING JOB_TASK_DONE RUNNING,COMMITTING TaskDone",
		"RUNNING JOB_ALL_DONE COMMITTING AllDone",
		"COMMITTING JOB_COMMITTED DONE Finish",
		"COMMITTING JOB_LOST FAILED Finish",
		"NEW,RUNNING,COMMITTING,DONE,FAILED INTERNAL_ERROR ERROR Crash",
		"NEW,RUNNING,COMMITTING,DONE,FAILED JOB_COUNT . Count",
		"DONE JOB_TASK_DONE .",
		"DONE JOB_ALL_DONE .",
	)
}

func reportOf(m *fsm.Machine) *audit.Report { return audit.Machines([]*fsm.Machine{m})[0] }

func draw(t testing.TB, m *fsm.Machine, options diagram.Options) *diagram.Diagram {
	t.Helper()
	d, err := diagram.Machine(reportOf(m), options)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// A reading is what a person sees in a Mermaid diagram.
type reading struct {
	headings map[string]string   // by id
	inside   map[string][]string // by id
	arrows   []readArrow
}

type readArrow struct {
	from, to string // ids
	rows     []string
}

var (
	stateLine  = regexp.MustCompile(`^state "([^"]*)" as (\w+)(?: \{)?$`)
	arrowLine  = regexp.MustCompile(`^(\w+) --> (\w+)(?: : (.*))?$`)
	insideLine = regexp.MustCompile(`^(\w+) : (.*)$`)
)

func read(d *diagram.Diagram) reading {
	r := reading{headings: map[string]string{}, inside: map[string][]string{}}
	rows := func(text string) []string {
		text = strings.ReplaceAll(text, "<br>#160;#160;", " ") // a wrapped row
		return strings.Split(html.UnescapeString(strings.ReplaceAll(strings.ReplaceAll(text, "<br>", "\n"), "#", "&#")), "\n")
	}
	for line := range strings.Lines(d.Mermaid()) {
		line = strings.TrimSpace(line)
		if match := stateLine.FindStringSubmatch(line); match != nil {
			r.headings[match[2]] = strings.Join(rows(match[1]), " ")
		} else if match := arrowLine.FindStringSubmatch(line); match != nil {
			r.arrows = append(r.arrows, readArrow{match[1], match[2], rows(match[3])})
		} else if match := insideLine.FindStringSubmatch(line); match != nil {
			r.inside[match[1]] = rows(match[2])
		}
	}
	return r
}

func (r reading) legend() string {
	return strings.ReplaceAll(strings.Join(r.inside["legend"], "\n"), " · ", " ")
}

// sentences returns the boxes and arrows, sorted, as "A: row; row" and "A -> B: row; row".
func (r reading) sentences() []string {
	var all []string
	for id, heading := range r.headings {
		if id != "legend" {
			all = append(all, strings.TrimSuffix(heading+": "+strings.Join(r.inside[id], "; "), ": "))
		}
	}
	for _, a := range r.arrows {
		all = append(all, r.headings[a.from]+" -> "+r.headings[a.to]+": "+strings.Join(a.rows, "; "))
	}
	slices.Sort(all)
	return all
}

func wantExactly(t *testing.T, d *diagram.Diagram, want ...string) {
	t.Helper()
	slices.Sort(want)
	if got := read(d).sentences(); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\n\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantAmong(t *testing.T, d *diagram.Diagram, want ...string) {
	t.Helper()
	got := read(d).sentences()
	for _, sentence := range want {
		if !slices.Contains(got, sentence) {
			t.Errorf("no %q in:\n%s", sentence, strings.Join(got, "\n"))
		}
	}
}

func wantText(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
