package reports_test

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/audit"
	"github.com/fsmaudit/fsmaudit/fsm/diff"
	"github.com/fsmaudit/fsmaudit/internal/fsmtest"
	"github.com/fsmaudit/fsmaudit/reports"
)

var rewrite = flag.Bool("rewrite", false, "rewrite the expected audits and diffs in testdata")

func expectFile(t *testing.T, name string, write func(io.Writer) error) {
	t.Helper()
	var got strings.Builder
	if err := write(&got); err != nil {
		t.Fatal(err)
	}
	name = filepath.Join("testdata", name)
	if *rewrite {
		if err := os.WriteFile(name, []byte(got.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if changes := udiff.Unified(name, "got", strings.ReplaceAll(string(want), "\r\n", "\n"), got.String()); changes != "" {
		t.Error(changes)
	}
}

// sampleMachines has something for each section of the detail.
func sampleMachines() []*fsm.Machine {
	job := fsmtest.Machine("Job", fsm.StateMachineFactory,
		"NEW START RUNNING Start", "NEW KILL KILLED Kill(early)", "RUNNING KILL KILLED Kill(late)",
		"RUNNING FAIL FAILED Fail", "RUNNING FAIL FAILED Kill(late)",
		"RUNNING HANG STUCK", "STUCK TICK WEDGED Count", "WEDGED TICK STUCK Count", "NEW TICK NEW Count", "RUNNING TICK RUNNING Count")
	job.EventEnum.Constants = append(job.Events(), "PAUSE")
	abort := func(state string) []fsm.Statement {
		return []fsm.Statement{{Shape: "_ . abort ( # )", Constants: []string{state}}}
	}
	job.Handlers = []fsm.Handler{
		{Name: "Start", Sends: []fsm.Send{{Event: "RUN"}, {Event: "AUDIT"}}},
		{Name: "Kill", Statements: abort("KILLED")}, {Name: "Fail", Statements: abort("FAILED")},
	}
	task := fsmtest.Machine("Task", fsm.StateMachineFactory, "IDLE RUN BUSY Run")
	task.Handlers = []fsm.Handler{{Name: "Run", Sends: []fsm.Send{{Event: "TICK"}}}}
	task.Closed, task.Unresolved = false, []fsm.Unresolved{{Pos: task.Pos, Reason: "the event is computed"}}
	return []*fsm.Machine{job, task, fsmtest.Machine("lexer", fsm.Switch, "text - tag")}
}

func TestAuditFormats(t *testing.T) {
	all := audit.Machines(sampleMachines())
	table := reports.Document{Machines: all, RuleSets: []fsm.RuleSet{{Name: "mapReduce", Pos: fsm.Position{File: "mr.go", Line: 3}, Rules: []string{"a", "b"}}}}
	for _, format := range []string{"text", "markdown", "csv"} {
		expectFile(t, "audit."+format, func(w io.Writer) error {
			if err := reports.Audit(w, format, table, false); err != nil {
				return err
			}
			fmt.Fprintln(w)
			return reports.Audit(w, format, reports.Document{Machines: all[:1]}, true)
		})
	}
	table.Machines = all[1:]
	expectFile(t, "audit.json", func(w io.Writer) error { return reports.JSON(w, table) })
	if err := reports.Audit(io.Discard, "xml", table, false); err == nil || !strings.Contains(err.Error(), "markdown") {
		t.Errorf("an unknown format gives the error %v", err)
	}
}

func sampleDiff() reports.DiffDocument {
	before, after := sampleMachines(), sampleMachines()
	after[0] = fsmtest.Machine("Job", fsm.StateMachineFactory,
		"NEW START RUNNING Start", "NEW KILL KILLED Kill(early)", "RUNNING KILL KILLED Kill(late)", "RUNNING FAIL FAILED Fail",
		"NEW TICK NEW Count", "RUNNING TICK RUNNING Count", "KILLED TICK KILLED", "PAUSED START RUNNING")
	after[0].Pos.File, after[0].Final = "moved/Job.src", []string{"KILLED"}
	after[2] = fsmtest.Machine("door", fsm.Stateless, "shut open ajar - unlocked")
	return reports.DiffDocument{Result: diff.Machines(before, after), Before: "v1", After: "working tree"}
}

func TestDiffFormats(t *testing.T) {
	doc := sampleDiff()
	doc.Diagrams = map[*diff.Machine]string{doc.Machines[0]: "stateDiagram-v2\n"}
	doc.Errors = []reports.Problem{{Pos: fsm.Position{File: "Bad.java", Line: 2}, Message: "expected }"}}
	for _, format := range []string{"text", "markdown"} {
		expectFile(t, "diff."+format, func(w io.Writer) error { return reports.Diff(w, format, doc) })
	}
	doc.Machines = doc.Machines[1:2]
	expectFile(t, "diff.json", func(w io.Writer) error { return reports.Diff(w, "json", doc) })
}

func TestJSONHasNoNull(t *testing.T) {
	var out strings.Builder
	for _, err := range []error{
		reports.JSON(&out, reports.Document{}),
		reports.JSON(&out, reports.Document{Machines: audit.Machines(append(sampleMachines(), &fsm.Machine{})), Findings: []reports.Finding{{}}}),
		reports.Diff(&out, "json", reports.DiffDocument{}),
		reports.Diff(&out, "json", sampleDiff()),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if strings.Contains(out.String(), "null") {
		t.Error(out.String())
	}
}

func TestOddNamesStayText(t *testing.T) {
	const odd = "=1+1|</script>\n\x1b[2J\"状態"
	m := fsmtest.Machine(odd, fsm.Looplab, odd+" "+odd+" b "+odd, odd+" "+odd+" c "+odd, "c x b")
	m.Unresolved = []fsm.Unresolved{{Pos: fsm.Position{File: odd}, Reason: odd}}
	doc := reports.Document{Machines: audit.Machines([]*fsm.Machine{m})}
	written := func(format string) string {
		var out strings.Builder
		err := reports.Audit(&out, format, doc, true)
		if err == nil && format != "csv" && format != "json" {
			err = reports.Diff(&out, format, reports.DiffDocument{Result: diff.Machines(nil, []*fsm.Machine{m}), Before: odd})
		}
		if err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for format, forbidden := range map[string][]string{"text": {"\x1b", ">\n"}, "markdown": {"\x1b", ">\n", "1|", "</script>"}} {
		for _, raw := range forbidden {
			if out := written(format); strings.Contains(out, raw) {
				t.Errorf("%s holds %q:\n%s", format, raw, out)
			}
		}
	}
	records, err := csv.NewReader(strings.NewReader(written("csv"))).ReadAll()
	if err != nil || len(records) != 2 || records[1][0] != `'=1+1|</script>\n\x1b[2J"状態` {
		t.Errorf("CSV reads as %q, %v", records, err)
	}
	var parsed struct{ Machines []struct{ Name string } }
	if err := json.Unmarshal([]byte(written("json")), &parsed); err != nil || parsed.Machines[0].Name != odd {
		t.Errorf("JSON reads as %v, %v", parsed, err)
	}
}

// BenchmarkAudit audits, and writes as JSON, machines of 1,000 states and 20,000 transitions, and of ten times that.
func BenchmarkAudit(b *testing.B) {
	for _, scale := range []int{1, 10} {
		states, transitions := 1000*scale, 20_000*scale
		for _, shape := range []struct {
			name  string
			build func() *fsm.Machine
		}{
			{"dense", func() *fsm.Machine { return fsmtest.Random(1, transitions, states, 30, states) }},
			{"sparse", func() *fsm.Machine { return fsmtest.Random(1, transitions, states, transitions, transitions) }},
			{"chain", func() *fsm.Machine {
				rows := make([]string, transitions)
				for i := range rows {
					rows[i] = fmt.Sprintf("s%d e%d s%d h", i/20, i%20, i/20+1)
				}
				return fsmtest.Machine("Chain", fsm.Looplab, rows...)
			}},
		} {
			b.Run(fmt.Sprintf("%s/%dx", shape.name, scale), func(b *testing.B) {
				m := shape.build()
				for i := range states {
					m.Handlers = append(m.Handlers, fsm.Handler{
						Name: fmt.Sprint("h", i), Sends: []fsm.Send{{Event: fmt.Sprint("e", i%30)}},
						Statements: []fsm.Statement{{Shape: "_ . lock ( )"}, {Shape: fmt.Sprintf("_ . f%d ( )", i%7)}, {Shape: fmt.Sprintf("_ . g%d ( )", i/3)}},
					})
				}
				for b.Loop() {
					if err := reports.JSON(io.Discard, reports.Document{Machines: audit.Machines([]*fsm.Machine{m})}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestTransitionsLeaveOutWhatTheirArgumentsDoNotSend(t *testing.T) {
	declaration := func(event string, unsent ...string) fsm.Declaration {
		return fsm.Declaration{Handler: "Then", Unsent: unsent, Transitions: []fsm.Transition{{From: "A", Event: event, To: "B", Handler: "Then"}}}
	}
	machine := &fsm.Machine{
		Name:         "M",
		Declarations: []fsm.Declaration{declaration("X", "RING"), declaration("Y")},
		Handlers:     []fsm.Handler{{Name: "Then", Sends: []fsm.Send{{Event: "RING"}, {Event: "MUTE"}}}},
	}
	var out strings.Builder
	if err := reports.JSON(&out, reports.Document{Machines: audit.Machines([]*fsm.Machine{machine})}); err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Machines []struct{ Transitions []struct{ Sends []string } }
	}
	if err := json.Unmarshal([]byte(out.String()), &parsed); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(parsed.Machines[0].Transitions); got != "[{[MUTE]} {[RING MUTE]}]" {
		t.Errorf("got %s", got)
	}
}
