package integration

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// A shell runs commands in one folder, with some more environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// run returns a command's stdout, and fails the test on an exit code that is not allowed.
func (s shell) run(allowed []int, name string, arguments ...string) []byte {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), name, arguments...)
	command.Dir = s.dir
	command.Env = append(command.Environ(), s.env...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		s.t.Fatal(err)
	}
	if code := command.ProcessState.ExitCode(); !slices.Contains(allowed, code) {
		s.t.Fatalf("%s: exit code %d\n%s%s", command, code, stdout, &stderr)
	}
	return stdout
}

func (s shell) must(name string, arguments ...string) []byte {
	s.t.Helper()
	return s.run([]int{0}, name, arguments...)
}

func checkout(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// copyOfCorpus returns a folder outside the checkout that holds the samples.
func copyOfCorpus(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, os.DirFS("../corpus"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
