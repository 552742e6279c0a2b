package inband

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// A Filter is an [Operator] that passes some tuples on. Its zero value passes all.
// It has two properties:
//
//	prefix  only tuples whose key starts with this pass
//	limit   at most this many pass in a window, in each partition; 0 for no limit
type Filter struct {
	prefix string
	limit  int
	passed int // in this window
}

type filterSnapshot struct {
	Prefix string `json:"prefix"`
	Limit  int    `json:"limit"`
}

// SetProperty sets prefix or limit.
func (f *Filter) SetProperty(name, value string) error {
	switch name {
	case "prefix":
		f.prefix = value
	case "limit":
		limit, err := strconv.Atoi(value)
		if err != nil || limit < 0 {
			return fmt.Errorf("limit is %q, want an integer from 0 up", value)
		}
		f.limit = limit
	default:
		return fmt.Errorf("a filter has no property %q, only prefix and limit", name)
	}
	return nil
}

// BeginWindow starts the count towards the limit afresh.
func (f *Filter) BeginWindow(int64) { f.passed = 0 }

// Process emits the tuple if it passes.
func (f *Filter) Process(tuple Tuple, emit func(Tuple)) error {
	if strings.HasPrefix(tuple.Key, f.prefix) && (f.limit == 0 || f.passed < f.limit) {
		f.passed++
		emit(tuple)
	}
	return nil
}

// EndWindow emits nothing.
func (f *Filter) EndWindow(func(Tuple)) error { return nil }

// Snapshot returns the properties.
func (f *Filter) Snapshot() ([]byte, error) {
	return json.Marshal(filterSnapshot{Prefix: f.prefix, Limit: f.limit})
}

// Restore sets the properties from a snapshot.
func (f *Filter) Restore(snapshot []byte) error {
	var saved filterSnapshot
	if err := json.Unmarshal(snapshot, &saved); err != nil {
		return err
	}
	f.prefix = saved.Prefix
	f.limit = saved.Limit
	return nil
}
