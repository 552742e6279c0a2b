package main

import (
	"strings"
	"testing"
)

func TestEveryCommandHasExamples(t *testing.T) {
	for _, command := range newRootCommand().Commands() {
		if !strings.Contains(command.Example, "fsmaudit "+command.Name()) {
			t.Errorf("%s --help has no example", command.Name())
		}
	}
}
