// This is golangci-lint with fsmaudit's plugin, for the test that compares drivers.
// It is a module of its own so that golangci-lint's licence and requirements stay out of fsmaudit's.
package main

import (
	"log"

	"github.com/golangci/golangci-lint/v2/pkg/commands"

	_ "github.com/fsmaudit/fsmaudit/golangci"
)

func main() {
	if err := commands.Execute(commands.BuildInfo{Version: "test"}); err != nil {
		log.Fatal(err)
	}
}
