package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in the transcripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"fsmaudit": main})
}

// TestTranscripts runs testdata/*.txtar. There, $CORPUS is the samples' folder,
// and "exits N COMMAND..." runs a command that must exit with N.
func TestTranscripts(t *testing.T) {
	corpus, err := filepath.Abs("../../corpus")
	if err != nil {
		t.Fatal(err)
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	userCache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("CORPUS", corpus)
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("GOPATH", filepath.Join(env.WorkDir, ".gopath"))
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("XDG_CACHE_HOME", userCache)
			return nil
		},
	})
}

func exits(script *testscript.TestScript, negated bool, arguments []string) {
	if negated || len(arguments) < 2 {
		script.Fatalf("usage: exits N COMMAND...")
	}
	code := 0
	err := script.Exec(arguments[1], arguments[2:]...)
	if failure := (*exec.ExitError)(nil); errors.As(err, &failure) {
		code = failure.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(code) != arguments[0] {
		script.Fatalf("exit code %d, want %s", code, arguments[0])
	}
}
