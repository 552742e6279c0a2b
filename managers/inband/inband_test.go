package inband_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/fsmaudit/fsmaudit/managers/inband"
	"github.com/fsmaudit/fsmaudit/managers/internal/seeded"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimDirVariable); dir != "" {
		runVictim(dir)
	}
	goleak.VerifyTestMain(m)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// crashInSix leaves a checkpoint at window 3, and x=2 logged for window 5.
func crashInSix(t *testing.T, dir string) *rig {
	r := newRig(8, 3)
	var pastFive sync.WaitGroup // and so past the checkpoint
	pastFive.Add(8)
	r.onRead = func(stream *inband.Stream, window int64) error {
		if window == 6 {
			pastFive.Wait()
		}
		return plan{5: {2}}.submit(stream, window)
	}
	r.onOutput = func(at cell, _ []inband.Tuple) error {
		if at.Window == 5 {
			pastFive.Done()
		}
		if at.Node == "last" && at.Window == 6 {
			return errCrash
		}
		return nil
	}
	wantError(t, r.run(dir), errCrash.Error())
	r.onRead, r.onOutput = nil, nil
	return r
}

func TestReplayChangesAtTheSameWindow(t *testing.T) {
	dir := t.TempDir()
	r := crashInSix(t, dir)
	replayed := map[int64]int{}
	r.onOutput = func(at cell, _ []inband.Tuple) error { replayed[at.Window]++; return nil }
	must(t, r.run(dir))
	if got := fmt.Sprint(replayed); got != "map[4:8 5:8 6:8 7:8 8:8]" {
		t.Errorf("the outputs by window are %s", got)
	}
	must(t, r.verify(plan{5: {2}}, t.TempDir()))
}

func TestAChangeAfterARestartSparesReplayedWindows(t *testing.T) {
	dir := t.TempDir()
	stream, err := crashInSix(t, dir).open(dir)
	must(t, err)
	defer stream.Close()
	if receipt, err := stream.Change(everywhere(3)...); err != nil || receipt.ID != 2 || receipt.Window < 7 {
		t.Errorf("got %+v, %v; want change 2 after window 6", receipt, err)
	}
}

func TestAFinishedStreamGoesOnWhereItEnded(t *testing.T) {
	dir, r := t.TempDir(), newRig(4, 3)
	r.onRead = plan{2: {7}}.submit
	must(t, r.run(dir))
	r.windows, r.onRead = 6, func(_ *inband.Stream, window int64) error {
		if window <= 4 {
			t.Errorf("window %d is read again", window)
		}
		return nil
	}
	must(t, r.run(dir))
	must(t, r.verify(plan{2: {7}}, t.TempDir()))
}

func TestChangesFromOtherGoroutines(t *testing.T) {
	r, receipts := newRig(12, 4), make([]inband.Receipt, 6)
	stream, err := r.open(t.TempDir())
	must(t, err)
	defer stream.Close()
	var requests sync.WaitGroup
	for x := range receipts {
		requests.Go(func() {
			var err error
			if receipts[x], err = stream.Change(everywhere(x)...); err != nil {
				t.Error(err)
			}
		})
	}
	must(t, stream.Run(t.Context()))
	requests.Wait()
	acknowledged := plan{}
	for id := range int64(len(receipts)) {
		for x, receipt := range receipts {
			if receipt.ID == id+1 {
				acknowledged[receipt.Window] = append(acknowledged[receipt.Window], x)
			}
		}
	}
	must(t, r.verify(acknowledged, t.TempDir()))
}

func TestSeeded(t *testing.T) {
	root := t.TempDir()
	seeded.Each(t, 15, func(random *rand.Rand) error {
		dir := filepath.Join(root, "run")
		defer os.RemoveAll(dir)
		r, acknowledged := newRig(1+random.Int64N(9), 1+random.Int64N(4)), plan{}
		for i := range r.partitions {
			r.partitions[i] = 1 + random.IntN(3)
		}
		r.onRead = func(stream *inband.Stream, _ int64) error {
			for random.IntN(4) == 0 {
				x := random.IntN(100)
				receipt, err := stream.Change(everywhere(x)...)
				if err != nil {
					return err
				}
				acknowledged[receipt.Window] = append(acknowledged[receipt.Window], x)
			}
			return nil
		}
		for crashes := random.IntN(4); crashes >= 0; crashes-- {
			life := random.IntN(40)
			r.onOutput = func(cell, []inband.Tuple) error {
				if life--; life < 0 && crashes > 0 {
					return errCrash
				}
				return nil
			}
			if err := r.run(filepath.Join(dir, "crashing")); err != nil && !errors.Is(err, errCrash) {
				return err
			}
		}
		return r.verify(acknowledged, filepath.Join(dir, "calm"))
	})
}

func TestAChangeIsValidatedWhole(t *testing.T) {
	r := newRig(2, 0)
	stream, err := r.open(t.TempDir())
	must(t, err)
	defer stream.Close()
	for want, bad := range map[string]inband.Setting{
		`no operator "long"`:  {Operator: "long"},
		`no property "color"`: {Operator: "filter", Property: "color"},
		`limit is "-1"`:       {Operator: "filter", Property: "limit", Value: "-1"},
		"not UTF-8":           {Operator: "filter", Property: "prefix", Value: "\xff"},
	} {
		_, err := stream.Change(append(everywhere(5), bad)...)
		wantError(t, err, want)
	}
	_, err = stream.Change()
	wantError(t, err, "no settings")
	must(t, stream.Run(t.Context()))
	must(t, r.verify(nil, t.TempDir()))
	wantError(t, stream.Run(t.Context()), "already run")
	must(t, stream.Close())
	_, err = stream.Change(everywhere(5)...)
	wantError(t, err, "closed")
}

func TestFaultsEndTheRun(t *testing.T) {
	for want, fault := range map[string]func(){"panic: boom": func() { panic("boom") }, "goroutine exited": runtime.Goexit} {
		r := newRig(50, 0)
		r.onOutput = func(cell, []inband.Tuple) error { fault(); return nil }
		wantError(t, r.run(t.TempDir()), want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	r := newRig(1<<40, 0)
	r.onRead = func(*inband.Stream, int64) error { cancel(); return nil }
	stream, err := r.open(t.TempDir())
	must(t, err)
	defer stream.Close()
	if err := stream.Run(ctx); err != context.Canceled {
		t.Errorf("a cancelled run gives %v", err)
	}
}

func TestBadConfigs(t *testing.T) {
	read := func(context.Context, int64) ([]inband.Tuple, error) { return nil, io.EOF }
	for want, spoil := range map[string]func(*inband.Config){
		"no Dir":             func(c *inband.Config) { c.Dir = "" },
		"CheckpointEvery is": func(c *inband.Config) { c.CheckpointEvery = -1 },
		"needs an input":     func(c *inband.Config) { c.Inputs = nil },
		"no Read function":   func(c *inband.Config) { c.Inputs[0].Read = nil },
		"used twice":         func(c *inband.Config) { c.Nodes[0].Name = "in" },
		"no New function":    func(c *inband.Config) { c.Nodes[0].New = nil },
		"New returned nil":   func(c *inband.Config) { c.Nodes[0].New = func() inband.Operator { return nil } },
		"-1 partitions":      func(c *inband.Config) { c.Nodes[0].Partitions = -1 },
		"from nothing":       func(c *inband.Config) { c.Nodes[0].From = nil },
		"or earlier node":    func(c *inband.Config) { c.Nodes[0].From = []string{"op"} },
	} {
		config := inband.Config{
			Dir: t.TempDir(), Inputs: []inband.Input{{Name: "in", Read: read}},
			Nodes: []inband.Node{{Name: "op", New: newStamp, From: []string{"in"}}},
		}
		spoil(&config)
		_, err := inband.Open(config)
		wantError(t, err, want)
	}
}

func TestAFolderServesOneStream(t *testing.T) {
	dir := t.TempDir()
	r := crashInSix(t, dir)
	stream, err := r.open(dir)
	must(t, err)
	wantError(t, r.run(dir), "another stream may be using")
	must(t, stream.Close())
	r.partitions = [4]int{1, 1, 1, 1}
	wantError(t, r.run(dir), "has 8 partitions, but the stream has 4")
	r.partitions = [4]int{1, 2, 3, 2}
	wantError(t, r.run(dir), `lacks partition 1 of "side"`)
}

// The files in testdata/version1 must stay readable, so they are never made anew.
func TestReadsVersion1(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/version1")))
	r := newRig(3, 3)
	must(t, r.run(t.TempDir())) // the windows that the checkpoint covers
	r.windows = 8
	must(t, r.run(dir))
	must(t, r.verify(plan{5: {2}}, t.TempDir()))
}
