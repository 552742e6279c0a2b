//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// These run the "fsmaudit" that testscript.Main puts on PATH.

func TestClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	var stderr bytes.Buffer
	command := exec.Command("fsmaudit", "explain")
	command.Stdout, command.Stderr = writer, &stderr
	if err := command.Run(); err == nil || stderr.Len() > 0 {
		t.Errorf("got %v, and on stderr %q", err, &stderr)
	}
}

func TestInterruptEndsABlockedRun(t *testing.T) {
	// A configuration that is a pipe holds the run at a known point.
	pipe := filepath.Join(t.TempDir(), "config")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Skip(err)
	}
	var output bytes.Buffer
	command := exec.CommandContext(t.Context(), "fsmaudit", "check", "--config", pipe)
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != int(exitInterrupted) || output.Len() > 0 {
		t.Errorf("got %v, with output %q", err, &output)
	}
}
