package elastic_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/fsmaudit/fsmaudit/managers/elastic"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	a0   = elastic.Partition{System: "s", Stream: "a"}
	a1   = elastic.Partition{System: "s", Stream: "a", Number: 1}
	b0   = elastic.Partition{System: "s", Stream: "b"}
	news = elastic.Partition{System: "s", Stream: "news", Number: 7}
)

// The hashes were computed on JDK 17.
func TestBucketsAgreeWithJava(t *testing.T) {
	for _, test := range []struct {
		key     elastic.Key
		hash    int32
		buckets [4]int
	}{
		{elastic.StringKey(""), 0, [4]int{0, 0, 0, 0}},
		{elastic.StringKey("a"), 97, [4]int{1, 1, 1, 1}},
		{elastic.StringKey("hello"), 99162322, [4]int{0, 1, 2, 2}},
		{elastic.StringKey("user-42"), -147182656, [4]int{0, 1, 0, 0}},
		{elastic.StringKey("orders:eu"), -390701723, [4]int{1, 2, 3, 11}},
		{elastic.StringKey("customer-1001"), 2103106799, [4]int{1, 2, 3, 15}},
		{elastic.StringKey("\u00e9"), 233, [4]int{1, 2, 1, 9}},
		{elastic.StringKey("\U0001F600"), 1772899, [4]int{1, 1, 3, 3}},
		{elastic.StringKey("polygenelubricants"), -2147483648, [4]int{0, 2, 0, 0}},
		{nil, 0, [4]int{1, 0, 3, 3}},
		{elastic.BytesKey("hello"), 127791473, [4]int{1, 2, 1, 1}},
		{elastic.BytesKey{0xff}, 30, [4]int{0, 0, 2, 14}},
	} {
		if test.key != nil && test.key.HashCode() != test.hash {
			t.Errorf("%q hashes to %d, want %d", test.key, test.key.HashCode(), test.hash)
		}
		for i, factor := range []int{2, 3, 4, 16} {
			if got, err := elastic.Bucket(test.key, "12345", factor); got != test.buckets[i] || err != nil {
				t.Errorf("%q at factor %d is in %d, %v; want %d", test.key, factor, got, err, test.buckets[i])
			}
		}
	}
	if got, _ := elastic.Bucket(nil, "", 4); got != 0 {
		t.Errorf("no key and no offset give bucket %d", got)
	}
	if got, _ := elastic.Bucket(elastic.StringKey("a"), "", 1); got != elastic.NoBucket {
		t.Errorf("factor 1 gives bucket %d", got)
	}
}

type grouper func(elastic.Job) ([]elastic.Task, error)

func TestGroupers(t *testing.T) {
	for _, test := range []struct {
		group  grouper
		factor int
		want   []string
	}{
		{elastic.GroupByPartition, 0, []string{"Partition 0: [s.a#0 s.b#0]", "Partition 1: [s.a#1]"}},
		{elastic.GroupByPartition, 2, []string{
			"Partition 0 0: [s.a#0 s.b#0]", "Partition 0 1: [s.a#0 s.b#0]", "Partition 1 0: [s.a#1]", "Partition 1 1: [s.a#1]",
		}},
		{elastic.GroupBySystemStreamPartition, 1, []string{
			"SystemStreamPartition [s, a, 0]: [s.a#0]", "SystemStreamPartition [s, b, 0]: [s.b#0]", "SystemStreamPartition [s, a, 1]: [s.a#1]",
		}},
		{elastic.GroupBySystemStreamPartition, 2, []string{
			"SystemStreamPartition [s, a, 0, 0]: [s.a#0]", "SystemStreamPartition [s, a, 0, 1]: [s.a#0]",
			"SystemStreamPartition [s, b, 0, 0]: [s.b#0]", "SystemStreamPartition [s, b, 0, 1]: [s.b#0]",
			"SystemStreamPartition [s, a, 1, 0]: [s.a#1]", "SystemStreamPartition [s, a, 1, 1]: [s.a#1]",
		}},
	} {
		tasks, err := test.group(elastic.Job{Factor: test.factor, Partitions: []elastic.Partition{a1, b0, news, a0, a0}, Broadcast: []elastic.Partition{news}})
		var got []string
		for _, task := range tasks {
			got = append(got, fmt.Sprint(task.Name, ": ", task.Partitions))
			if !slices.Equal(task.Broadcast, []elastic.Partition{news}) {
				t.Errorf("%s has the broadcast partitions %v", task.Name, task.Broadcast)
			}
		}
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("got %q, %v; want %q", got, err, test.want)
		}
	}
}

func ignore(context.Context, elastic.Task, elastic.Message) error { return nil }

func taskFor(bucket, factor int) elastic.Task {
	return elastic.Task{Name: fmt.Sprint(bucket), Bucket: bucket, Factor: factor, Partitions: []elastic.Partition{a0}}
}

func TestCheckpointMapping(t *testing.T) {
	var stored []elastic.Checkpoint
	for _, c := range [][3]int{{elastic.NoBucket, 1, 1}, {0, 2, 2}, {1, 2, 3}, {0, 4, 4}, {2, 4, 6}} {
		stored = append(stored, elastic.Checkpoint{Partition: a0, Bucket: c[0], Factor: c[1], Offset: int64(c[2])})
	}
	for _, test := range []struct{ bucket, factor, after int }{{0, 2, 4}, {1, 2, 3}, {1, 4, 3}, {6, 8, 6}, {1, 3, 2}, {elastic.NoBucket, 1, 2}} {
		consumer := newPlayback([]elastic.Message{{Partition: a0, Kind: elastic.Drain}})
		err := elastic.Loop{Tasks: []elastic.Task{taskFor(test.bucket, test.factor)}, Consumer: consumer, Process: ignore, Checkpoints: stored}.Run(t.Context())
		if got := consumer.starts[a0] - 1; err != nil || got != int64(test.after) {
			t.Errorf("bucket %d of %d resumes after %d, %v; want %d", test.bucket, test.factor, got, err, test.after)
		}
	}
}

func TestControlMessagesReachEveryBucket(t *testing.T) {
	for _, test := range []struct {
		buckets []int
		end     elastic.Kind
		want    string
	}{
		{[]int{0, 1}, elastic.EndOfStream, "[0:1 1:1 relay:1 0:2 1:2 relay:2]"},
		{[]int{1, 2}, elastic.EndOfStream, "[1:1 2:1 1:2 2:2]"},
		{[]int{0, 2}, elastic.Drain, "[0:1 2:1 relay:1 0:3 2:3]"},
	} {
		var got []string
		note := func(who string, message elastic.Message) error {
			got = append(got, fmt.Sprint(who, ":", message.Kind))
			return nil
		}
		err := elastic.Loop{
			Tasks:    []elastic.Task{taskFor(test.buckets[0], 3), taskFor(test.buckets[1], 3)},
			Consumer: newPlayback([]elastic.Message{{Partition: a0, Kind: elastic.Watermark}, {Partition: a0, Kind: test.end}}),
			Process:  func(_ context.Context, task elastic.Task, m elastic.Message) error { return note(task.Name, m) },
			Relay:    func(_ context.Context, m elastic.Message) error { return note("relay", m) },
		}.Run(t.Context())
		if err != nil || fmt.Sprint(got) != test.want {
			t.Errorf("got %v, %v; want %s", got, err, test.want)
		}
	}
}

func TestOtherBucketsAdvanceTheCheckpointAndAPanicDoesNot(t *testing.T) {
	var committed []elastic.Checkpoint
	err := elastic.Loop{
		Tasks: []elastic.Task{taskFor(0, 2)},
		Consumer: newPlayback([]elastic.Message{
			{Partition: a0, Offset: 5, Key: elastic.StringKey("a")},
			{Partition: a0, Offset: 9, Key: elastic.StringKey("hello")},
		}),
		Process: func(context.Context, elastic.Task, elastic.Message) error { panic("boom") },
		Commit:  func(moved []elastic.Checkpoint) error { committed = append(committed, moved...); return nil },
	}.Run(t.Context())
	if want := []elastic.Checkpoint{{Partition: a0, Factor: 2, Offset: 5}}; err == nil || !slices.Equal(committed, want) {
		t.Errorf("committed %v, %v; want %v and an error", committed, err, want)
	}
}

func TestErrors(t *testing.T) {
	run := func(tasks []elastic.Task, checkpoints []elastic.Checkpoint, messages ...elastic.Message) error {
		return elastic.Loop{Tasks: tasks, Checkpoints: checkpoints, Consumer: newPlayback(messages), Process: ignore}.Run(t.Context())
	}
	group := func(job elastic.Job) error { _, err := elastic.GroupByPartition(job); return err }
	_, bucketErr := elastic.Bucket(nil, "", 0)
	one := []elastic.Task{taskFor(0, 2)}
	two := []elastic.Task{{Bucket: 0, Factor: 2, Partitions: []elastic.Partition{a0, b0}}}
	for want, err := range map[string]error{
		"the factor is 0":      bucketErr,
		"the factor is -1":     group(elastic.Job{Factor: -1}),
		"needs a system":       group(elastic.Job{Partitions: []elastic.Partition{{}}}),
		"needs a Consumer":     elastic.Loop{}.Run(t.Context()),
		"no bucket 2":          run([]elastic.Task{taskFor(2, 2)}, nil),
		"has factor 4":         run(append(one, taskFor(1, 4)), nil),
		"both own bucket 0":    run(append(one, taskFor(0, 2)), nil),
		"both broadcast":       run(append(one, elastic.Task{Bucket: 1, Factor: 2, Broadcast: []elastic.Partition{a0}}), nil),
		"in a checkpoint":      run(one, []elastic.Checkpoint{{Partition: a0, Factor: 1}}),
		"has the offset -4":    run(one, []elastic.Checkpoint{{Partition: a0, Factor: 2, Offset: -4}}),
		"want one after 3":     run(one, nil, elastic.Message{Partition: a0, Offset: 3}, elastic.Message{Partition: a0, Offset: 3}),
		"unknown kind 9":       run(one, nil, elastic.Message{Partition: a0, Kind: 9}),
		"which is not open":    run(two, nil, elastic.Message{Partition: a0, Kind: elastic.Drain}, elastic.Message{Partition: a0}),
		"reading: no more mes": run(one, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (elastic.Loop{Tasks: one, Consumer: newPlayback(nil), Process: ignore}).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}
