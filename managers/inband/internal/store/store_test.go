package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled returns a folder with a checkpoint at window 1, and a log of a base and
// changes 1 and 2 with the beginning of window 2 between them.
func filled(t *testing.T) (dir string, log []byte) {
	dir = t.TempDir()
	s, _, err := Open(dir)
	must(t, err)
	for window := range int64(2) {
		_, err = s.Begin(window + 1)
		must(t, err)
		_, err = s.Add([]Setting{{Operator: "op", Property: "x", Value: "a line\n" + recordStart}})
		must(t, err)
		must(t, s.Commit(Checkpoint{Window: 1}))
	}
	must(t, s.Close())
	log, err = os.ReadFile(filepath.Join(dir, logName))
	must(t, err)
	return dir, log
}

// load reads a log as Open would, without the cost of syncing it.
func load(t *testing.T, dir string, log []byte) (*Store, error) {
	s := &Store{logPath: filepath.Join(dir, logName)}
	must(t, os.WriteFile(s.logPath, log, 0o600))
	return s, s.readLog(1)
}

func lastLineStart(log []byte) int { return bytes.LastIndexByte(log[:len(log)-1], '\n') + 1 }

func TestATornLastRecordIsDropped(t *testing.T) {
	dir, log := filled(t)
	for end := lastLineStart(log); end < len(log); end++ {
		for _, tail := range []string{"", "\x00\x00\x00\x00"} {
			if s, err := load(t, dir, append(log[:end:end], tail...)); err != nil || len(s.changes) != 1 {
				t.Fatalf("a log cut at byte %d gives %v, %v", end, s.changes, err)
			}
		}
	}
	// What is added later must not run on from the torn record.
	for want := int64(2); want <= 3; want++ {
		s, _, err := Open(dir)
		must(t, err)
		if change, err := s.Add(nil); err != nil || change.ID != want || change.Window != 3 {
			t.Errorf("got %+v, %v; want change %d at window 3", change, err, want)
		}
		must(t, s.Close())
	}
}

func TestAnyDamagedByteOfAnEarlierRecordIsRefused(t *testing.T) {
	dir, log := filled(t)
	for at := range lastLineStart(log) {
		spoiled := bytes.Clone(log)
		spoiled[at] ^= 0x04
		want := fmt.Sprintf("%s:%d: ", logName, 1+bytes.Count(log[:at], []byte("\n")))
		if _, err := load(t, dir, spoiled); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("damage at byte %d gives %v, want %s", at, err, want)
		}
	}
}

func TestRefusalsLeaveTheFilesAlone(t *testing.T) {
	dropLine := func(index int) func([]byte) []byte {
		return func(content []byte) []byte {
			lines := bytes.SplitAfter(content, []byte("\n"))
			return bytes.Join(append(lines[:index], lines[index+1:]...), nil)
		}
	}
	remove := func([]byte) []byte { return nil }
	for _, test := range []struct {
		file  string
		spoil func([]byte) []byte
		want  string
	}{
		{logName, func(c []byte) []byte { return bytes.Replace(c, []byte(" 1\n"), []byte(" 2\n"), 1) }, `the format version is "2"`},
		{logName, dropLine(1), "no base record"},
		{logName, dropLine(2), "changes.log:4: record 3 is damaged: it does not follow"},
		{logName, dropLine(3), "changes.log:4: record 3 is damaged: it does not follow"},
		{logName, remove, logName},
		{checkpointName, remove, "is at window 0"},
		{checkpointName, func(c []byte) []byte { return c[:len(c)-2] }, "checkpoint:2: record 1 is damaged"},
	} {
		dir, _ := filled(t)
		path := filepath.Join(dir, test.file)
		content, err := os.ReadFile(path)
		must(t, err)
		must(t, os.Remove(path))
		if content = test.spoil(content); content != nil {
			must(t, os.WriteFile(path, content, 0o600))
		}
		if _, _, err := Open(dir); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, content) {
			t.Errorf("%s was rewritten after the refusal %q", test.file, test.want)
		}
	}
}

func TestAFailedWriteStopsTheStore(t *testing.T) {
	dir, log := filled(t)
	s, _, err := Open(dir)
	must(t, err)
	defer s.Close()
	must(t, os.Remove(s.logPath))
	if _, err := s.Add(nil); err == nil {
		t.Fatal("a change was acknowledged without a log")
	}
	must(t, os.WriteFile(s.logPath, log, 0o600))
	if _, err := s.Begin(3); err == nil {
		t.Error("a window began after a failed write")
	}
}
