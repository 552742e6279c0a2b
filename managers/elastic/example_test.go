package elastic_test

import (
	"context"
	"fmt"

	"github.com/fsmaudit/fsmaudit/managers/elastic"
)

// playback is a consumer of a fixed list of messages.
type playback struct {
	messages []elastic.Message
	starts   map[elastic.Partition]int64
}

func newPlayback(messages []elastic.Message) *playback {
	return &playback{messages, map[elastic.Partition]int64{}}
}

func (p *playback) Open(partition elastic.Partition, start int64) error {
	p.starts[partition] = start
	return nil
}

func (p *playback) Next(context.Context) (elastic.Message, error) {
	for len(p.messages) > 0 {
		next := p.messages[0]
		p.messages = p.messages[1:]
		if start, open := p.starts[next.Partition]; open && (next.Kind != elastic.Data || next.Offset >= start) {
			return next, nil
		}
	}
	return elastic.Message{}, fmt.Errorf("no more messages")
}

func Example() {
	orders := elastic.Partition{System: "kafka", Stream: "orders"}
	tasks, err := elastic.GroupByPartition(elastic.Job{Factor: 2, Partitions: []elastic.Partition{orders}})
	if err != nil {
		panic(err)
	}
	loop := elastic.Loop{
		Tasks: tasks,
		// An earlier run, at factor 1, got as far as offset 0.
		Checkpoints: []elastic.Checkpoint{{Partition: orders, Bucket: elastic.NoBucket, Factor: 1, Offset: 0}},
		Consumer: newPlayback([]elastic.Message{
			{Partition: orders, Offset: 0, Key: elastic.StringKey("old")},
			{Partition: orders, Offset: 1, Key: elastic.StringKey("a")},
			{Partition: orders, Offset: 2, Key: elastic.StringKey("hello")},
			{Partition: orders, Kind: elastic.EndOfStream},
		}),
		Process: func(_ context.Context, task elastic.Task, message elastic.Message) error {
			if message.Kind == elastic.Data {
				fmt.Printf("%s gets %s\n", task.Name, message.Key)
			}
			return nil
		},
	}
	fmt.Println(loop.Run(context.Background()))
	// Output:
	// Partition 0 1 gets a
	// Partition 0 0 gets hello
	// <nil>
}
