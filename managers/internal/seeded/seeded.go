// Package seeded picks the seeds of randomized tests.
package seeded

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
)

// The environment variables that override a test's choice.
const (
	RunsVariable = "MANAGERTEST_RUNS"
	SeedVariable = "MANAGERTEST_SEED"
)

// Range returns the first seed and the number of runs, which are those given
// unless the environment sets others. A seed alone means one run.
func Range(first uint64, runs int) (uint64, int, error) {
	var err error
	if text := os.Getenv(SeedVariable); text != "" {
		if first, err = strconv.ParseUint(text, 10, 64); err != nil {
			return 0, 0, fmt.Errorf("%s is %q, want an integer from 0 up", SeedVariable, text)
		}
		runs = 1
	}
	if text := os.Getenv(RunsVariable); text != "" {
		if runs, err = strconv.Atoi(text); err != nil || runs < 1 {
			return 0, 0, fmt.Errorf("%s is %q, want a positive integer", RunsVariable, text)
		}
	}
	return first, runs, nil
}

// Source returns the generator of one seed. Its streams are independent.
func Source(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }

// Each calls run for each seed, and fails the test at the first error.
func Each(t testing.TB, quickRuns int, run func(random *rand.Rand) error) {
	t.Helper()
	first, runs, err := Range(0, quickRuns)
	if err != nil {
		t.Fatal(err)
	}
	for offset := range uint64(runs) {
		if err := run(Source(first+offset, 0)); err != nil {
			t.Fatalf("%s=%d: %v", SeedVariable, first+offset, err)
		}
	}
}
