package java_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/fsm"
	"github.com/fsmaudit/fsmaudit/fsm/java"
	"golang.org/x/tools/txtar"
)

// door makes a file of a class's members. In them, FACTORY stands for the
// factory's type and START for a new one.
func door(members string) string {
	return expand(`package p;
import java.util.*;
import org.apache.hadoop.yarn.state.*;
import static p.Door.State.*;
import static p.Door.Signal.*;
class Door {
  enum State { OPEN, SHUT, LOCKED, BROKEN }
  enum Signal { PUSH, PULL, KICK }
  static class Act implements SingleArcTransition<Door, Event> { public void transition(Door d, Event e) {} }
  StateMachine<State, Signal, Event> machine;
` + members + "\n}\n")
}

func expand(source string) string {
	return strings.NewReplacer("FACTORY", "StateMachineFactory<Door, State, Signal, Event>",
		"START", "new StateMachineFactory<Door, State, Signal, Event>(State.SHUT)").Replace(source)
}

// write saves a txtar archive, whose leading text is p/Door.java, and returns its Java files.
func write(t testing.TB, archive string) (dir string, paths []string) {
	t.Helper()
	dir = t.TempDir()
	parsed := txtar.Parse([]byte(archive))
	if len(parsed.Comment) > 0 {
		parsed.Files = append(parsed.Files, txtar.File{Name: "p/Door.java", Data: parsed.Comment})
	}
	for _, file := range parsed.Files {
		path := save(t, dir, file.Name, file.Data)
		if filepath.Ext(path) == ".java" {
			paths = append(paths, path)
		}
	}
	return dir, paths
}

func save(t testing.TB, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func extract(t testing.TB, paths ...string) *java.Result {
	t.Helper()
	result, err := java.Extract(t.Context(), paths)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// machineOf returns the only machine of an archive that has no problem.
func machineOf(t testing.TB, archive string) *fsm.Machine {
	t.Helper()
	_, paths := write(t, archive)
	result := extract(t, paths...)
	if len(result.Machines) != 1 || len(result.Problems) > 0 {
		t.Fatalf("want one machine, got:\n%s", outline(result))
	}
	return result.Machines[0]
}

// outline gives a line to each machine, declaration, unresolved part and problem.
func outline(result *java.Result) string {
	var lines []string
	for _, machine := range result.Machines {
		lines = append(lines, fmt.Sprint(machine.Name, " ", machine.Initial))
		for _, declaration := range machine.Declarations {
			var edges []string
			for _, t := range declaration.Transitions {
				edge := strings.TrimSpace(t.From + " " + t.Event + " " + t.To + " " + t.Handler)
				if t.Guard != "" {
					edge += " if " + t.Guard
				}
				edges = append(edges, edge)
			}
			if edges != nil {
				lines = append(lines, strings.Join(edges, ", "))
			}
		}
		for _, unresolved := range machine.Unresolved {
			lines = append(lines, "? "+unresolved.Reason)
		}
	}
	for _, problem := range result.Problems {
		lines = append(lines, fmt.Sprintf("! %s:%d: %s", filepath.Base(problem.Pos.File), problem.Pos.Line, problem.Message))
	}
	return strings.Join(lines, "\n")
}

type outlineCase struct{ name, source, want string }

func checkOutlines(t *testing.T, cases []outlineCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, paths := write(t, c.source)
			checkLines(t, outline(extract(t, paths...)), c.want)
		})
	}
}

// checkLines ignores the indentation of want.
func checkLines(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimSpace(strings.ReplaceAll(want, "\t", "")); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
