package java_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm/java"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := door("// café\nstatic FACTORY f = START\n" + push + "\n.addTransition(SHUT, OPEN, PULL, new Act());")
	encode := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	dir := filepath.Join(t.TempDir(), "my café")
	want := extract(t, save(t, dir, "p/Door.java", []byte(clean)))
	checkLines(t, outline(want), both+" Act")
	for name, text := range map[string]string{
		"BOM":             "\uFEFF" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":            strings.ReplaceAll(clean, " ", "\t"),
		"no last newline": strings.TrimSpace(clean),
		"Ctrl-Z":          clean + "\x1a",
		"escapes":         strings.ReplaceAll(clean, "addTransition", `add\u0054ransition`),
		"Latin-1":         encode(charmap.ISO8859_1),
		"UTF-16LE":        encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE, bare":  encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
	} {
		if got := extract(t, save(t, dir, "p/Door.java", []byte(text))); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives:\n%s", name, outline(got))
		}
	}
}

func TestOneBadFileLeavesTheOthers(t *testing.T) {
	good := door("static FACTORY f = START" + push + pull + ";")
	bad := func(name, code, want string) outlineCase {
		return outlineCase{name, good + "-- p/Bad.java --\nclass Bad { static Object f = new StateMachineFactory<>(S.A).addTransition(S.A, S.B, E.X);\n" + code + "\n}", both + "\n! Bad.java:" + want}
	}
	checkOutlines(t, []outlineCase{
		bad("syntax", "int x = ;", `2: expected an expression, found ";"`),
		bad("nesting", "int x = "+strings.Repeat("(", 5000), "2: code nests deeper than the limit of 1000 levels"),
		bad("chain", "int x = 1"+strings.Repeat("+1", 100_001)+";", "2: chain of calls, operators or branches is longer than the limit of 100000"),
		{"a file that is not needed", good + "-- p/Bad.java --\nnot Java", both},
	})
}

func TestEndlessConstruction(t *testing.T) {
	_, paths := write(t, door("static FACTORY f = START; static { for (int i = 0; i < 9999; i++) for (int j = 0; j < 9999; j++) {} f = f"+push+"; }"))
	checkLines(t, outline(extract(t, paths...)),
		"! Door.java:11: cannot read the machine built here: following the code passes the limit of 5000000 steps")
}

func TestCodeThatBranchesWithoutEnd(t *testing.T) {
	var helpers strings.Builder
	for i := range 40 {
		fmt.Fprintf(&helpers, "static State h%d(Door d) { return d.wet ? h%d(d) : h%[2]d(d); }\n", i, i+1)
	}
	machine := machineOf(t, door(helpers.String()+pick("Pick", "return h0(d);")+"static FACTORY f = START.addTransition(OPEN, EnumSet.of(OPEN), PUSH, new Pick());"))
	if len(machine.Transitions()) != 1 || machine.Declarations[0].Returns != nil {
		t.Errorf("got %+v", machine.Declarations)
	}
}

func TestUnreadableFiles(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "Folder.java/x", nil)
	result := extract(t, filepath.Join(dir, "Gone.java"), filepath.Join(dir, "Folder.java"))
	if len(result.Problems) != 2 || !strings.HasPrefix(result.Problems[0].Message, "cannot read the file: ") {
		t.Errorf("got:\n%s", outline(result))
	}
}

func TestCancellation(t *testing.T) {
	_, paths := write(t, door("static FACTORY f = START"+push+";"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := java.Extract(ctx, paths); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLongTrailsEnd(t *testing.T) {
	var members strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&members, "static final State S%d = Door.S%d;\n", i, i+1)
	}
	for i := range 200 {
		fmt.Fprintf(&members, "static class C%d extends C%d { void addTransition() {} }\n", i, i+1)
	}
	machine := machineOf(t, door(members.String()+"static final State S5000 = OPEN; static FACTORY f = START.addTransition(S0, SHUT, PUSH, new C0());"))
	if transitions := machine.Transitions(); len(transitions) != 1 || transitions[0].From != "OPEN" {
		t.Errorf("got %+v", transitions)
	}
}
