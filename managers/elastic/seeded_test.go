package elastic_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers/elastic"
	"github.com/fsmaudit/fsmaudit/managers/internal/seeded"
)

var errCrash = errors.New("an injected crash")

// A delivery is a data message that must be processed. A broadcast one has the group that must see it.
type delivery struct {
	partition elastic.Partition
	offset    int64
	group     string
}

// A career is one job over several runs, each at its own factor.
type career struct {
	random      *rand.Rand
	group       grouper
	messages    []elastic.Message
	checkpoints []elastic.Checkpoint
	processed   map[delivery]bool
}

func newCareer(random *rand.Rand) *career {
	c := &career{random: random, processed: map[delivery]bool{}}
	c.group = []grouper{elastic.GroupByPartition, elastic.GroupBySystemStreamPartition}[random.IntN(2)]
	partitions := []elastic.Partition{a0, a1, b0, news}
	for offset := range random.Int64N(80) {
		message := elastic.Message{Partition: partitions[random.IntN(4)], Offset: offset}
		if key := random.IntN(20); key > 2 {
			message.Key = elastic.StringKey(fmt.Sprint("customer-", key*7919))
		}
		c.messages = append(c.messages, message)
	}
	for _, partition := range partitions {
		c.messages = append(c.messages, elastic.Message{Partition: partition, Kind: elastic.EndOfStream})
	}
	return c
}

// run spreads the tasks over three loops, which may crash and lose checkpoints.
func (c *career) run(factor int, faulty bool) (tasks []elastic.Task, deliveries int, err error) {
	tasks, err = c.group(elastic.Job{Factor: factor, Partitions: []elastic.Partition{a0, a1, b0}, Broadcast: []elastic.Partition{news}})
	loops := make([]elastic.Loop, 3)
	for _, task := range tasks {
		loop := &loops[c.random.IntN(len(loops))]
		loop.Tasks = append(loop.Tasks, task)
	}
	before, owners, keyBuckets := slices.Clone(c.checkpoints), map[delivery]string{}, map[elastic.Key]int{}
	for _, loop := range loops {
		life := c.random.IntN(40)
		loop.Consumer, loop.Checkpoints, loop.CommitEvery = newPlayback(c.messages), before, c.random.IntN(8)
		loop.Commit = func(moved []elastic.Checkpoint) error {
			c.checkpoints = append(c.checkpoints, slices.DeleteFunc(moved, func(elastic.Checkpoint) bool { return faulty && c.random.IntN(4) == 0 })...)
			return nil
		}
		loop.Process = func(_ context.Context, task elastic.Task, message elastic.Message) error {
			if life--; faulty && life < 0 {
				return errCrash
			}
			if message.Kind != elastic.Data {
				return nil
			}
			deliveries++
			done := delivery{partition: message.Partition, offset: message.Offset}
			if message.Partition == news {
				done.group = task.Group
			} else if owner, taken := owners[done]; taken {
				return fmt.Errorf("%v went to %s and to %s", done, owner, task.Name)
			} else if bucket, seen := keyBuckets[message.Key]; seen && message.Key != nil && bucket != task.Bucket {
				return fmt.Errorf("key %s went to buckets %d and %d", message.Key, bucket, task.Bucket)
			} else {
				owners[done], keyBuckets[message.Key] = task.Name, task.Bucket
			}
			c.processed[done] = true
			return nil
		}
		if loopErr := loop.Run(context.Background()); !errors.Is(loopErr, errCrash) {
			err = errors.Join(err, loopErr)
		}
	}
	return tasks, deliveries, err
}

func (c *career) skipped(tasks []elastic.Task) error {
	for _, message := range c.messages {
		for _, task := range tasks {
			want := delivery{partition: message.Partition, offset: message.Offset}
			if message.Partition == news {
				want.group = task.Group
			}
			if message.Kind == elastic.Data && !c.processed[want] {
				return fmt.Errorf("%v was skipped", want)
			}
		}
	}
	return nil
}

func TestSeeded(t *testing.T) {
	seeded.Each(t, 200, func(random *rand.Rand) error {
		c := newCareer(random)
		for range random.IntN(4) {
			if _, _, err := c.run(1+random.IntN(8), true); err != nil {
				return err
			}
		}
		tasks, _, err := c.run(1+random.IntN(8), false)
		if err = errors.Join(err, c.skipped(tasks)); err != nil {
			return err
		}
		if _, replayed, err := c.run(1+random.IntN(8), false); err != nil || replayed > 0 {
			return fmt.Errorf("a finished job replays %d messages: %v", replayed, err)
		}
		return nil
	})
}

func TestBroadcastReachesEveryTask(t *testing.T) {
	tasks, _ := elastic.GroupByPartition(elastic.Job{Factor: 2, Partitions: []elastic.Partition{a0, a1}, Broadcast: []elastic.Partition{news}})
	var got []string
	_ = elastic.Loop{
		Tasks: tasks, Consumer: newPlayback([]elastic.Message{{Partition: news, Key: elastic.StringKey("a")}}),
		Process: func(_ context.Context, task elastic.Task, _ elastic.Message) error {
			got = append(got, task.Name)
			return nil
		},
	}.Run(t.Context())
	if want := []string{"Partition 0 0", "Partition 0 1", "Partition 1 0", "Partition 1 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
