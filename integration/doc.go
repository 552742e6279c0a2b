// Package integration tests the built binaries from outside: under go vet and
// golangci-lint, and as installed. The slow tests need the build tag "integration".
package integration
