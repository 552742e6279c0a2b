package inband_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers/inband"
)

const (
	victimDirVariable = "INBAND_TEST_VICTIM_DIR"
	victimWindows     = 40
)

// A report is a line from the victim: an output, or an acknowledged change.
type report struct {
	At      cell
	Tuples  []inband.Tuple
	Receipt inband.Receipt
	X       int
}

// runVictim runs the stream in a process of its own. Before each window it asks
// its parent for a byte: 0 to go on, or a value for x.
func runVictim(dir string) {
	say := func(r report) error { return json.NewEncoder(os.Stdout).Encode(r) }
	orders := bufio.NewReader(os.Stdin)
	r := newRig(victimWindows, 4)
	r.onOutput = func(at cell, tuples []inband.Tuple) error { return say(report{At: at, Tuples: tuples}) }
	r.onRead = func(stream *inband.Stream, _ int64) error {
		x, err := orders.ReadByte()
		if err != nil || x == 0 {
			return err
		}
		receipt, err := stream.Change(everywhere(int(x))...)
		if err != nil {
			return err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		return say(report{Receipt: receipt, X: int(x)})
	}
	fmt.Fprintln(os.Stderr, "the victim was not killed:", r.run(dir))
	os.Exit(1)
}

func TestKilledProcess(t *testing.T) {
	dir, r, acknowledged := t.TempDir(), newRig(victimWindows, 4), plan{}
	// Each victim is killed soon after its last change, with windows still under way.
	for _, orders := range []string{"\x00\x05\x00\x00\x00\x00\x06\x00\x00\x00", "\x07\x00\x00\x00\x08\x00\x00", "\x00\x00\x09\x00\x00\x00\x00"} {
		killAfterChanges(t, dir, orders, func(next report) {
			if next.X != 0 {
				acknowledged[next.Receipt.Window] = append(acknowledged[next.Receipt.Window], next.X)
			} else if err := r.record(next.At, next.Tuples); err != nil {
				t.Error(err)
			}
		})
	}
	if len(r.outputs) == 0 || len(acknowledged) < 3 {
		t.Fatalf("the victims gave %d outputs and the changes %v", len(r.outputs), acknowledged)
	}
	must(t, r.run(dir))
	must(t, r.verify(acknowledged, t.TempDir()))
}

func killAfterChanges(t *testing.T, dir, orders string, hear func(report)) {
	program, err := os.Executable()
	must(t, err)
	victim := exec.CommandContext(t.Context(), program)
	victim.Env, victim.Stderr = append(os.Environ(), victimDirVariable+"="+dir), os.Stderr
	stdin, err := victim.StdinPipe()
	must(t, err)
	stdout, err := victim.StdoutPipe()
	must(t, err)
	must(t, victim.Start())
	_, err = io.WriteString(stdin, orders)
	must(t, err)

	changesDue, outputsDue := 0, 5
	for _, x := range orders {
		changesDue += min(int(x), 1)
	}
	for reports := json.NewDecoder(stdout); ; {
		var next report
		if reports.Decode(&next) != nil {
			break
		}
		hear(next)
		if next.X != 0 {
			changesDue--
		} else if changesDue == 0 {
			if outputsDue--; outputsDue == 0 {
				must(t, victim.Process.Kill())
			}
		}
	}
	if err := victim.Wait(); err == nil || outputsDue > 0 {
		t.Fatalf("the victim ended by itself: %v", err)
	}
}
