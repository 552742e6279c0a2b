package inband_test

import (
	"errors"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers/inband"
)

func TestFilter(t *testing.T) {
	var filter inband.Filter
	must(t, errors.Join(filter.SetProperty("prefix", "a"), filter.SetProperty("limit", "2")))
	for window := range int64(3) {
		if window == 2 {
			snapshot, err := filter.Snapshot()
			filter = inband.Filter{}
			must(t, errors.Join(err, filter.Restore(snapshot)))
		}
		passed := ""
		filter.BeginWindow(window + 1)
		for _, key := range []string{"a1", "b1", "a2", "a3"} {
			must(t, filter.Process(inband.Tuple{Key: key}, func(tuple inband.Tuple) { passed += tuple.Key }))
		}
		if passed != "a1a2" {
			t.Errorf("window %d passes %s", window+1, passed)
		}
	}
}
