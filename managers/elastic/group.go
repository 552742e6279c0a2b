package elastic

import (
	"cmp"
	"fmt"
	"slices"
)

// A Partition is one partition of a stream, Samza's SystemStreamPartition.
// It never carries a bucket.
type Partition struct {
	System, Stream string
	Number         int
}

// String returns the partition as "system.stream#number".
func (p Partition) String() string { return fmt.Sprintf("%s.%s#%d", p.System, p.Stream, p.Number) }

// A Job is the input of a grouper.
type Job struct {
	// Factor is the number of buckets in each partition. Zero stands for 1.
	Factor     int
	Partitions []Partition
	// Broadcast partitions make no tasks, and every task reads all of them.
	Broadcast []Partition
}

// A Task reads one bucket of each of its Partitions, and all of its Broadcast ones.
type Task struct {
	Name string
	// Group is the task's name at factor 1, which it shares with the other buckets.
	Group                 string
	Bucket, Factor        int
	Partitions, Broadcast []Partition
}

// GroupByPartition makes a task for each partition number and bucket, which
// reads that partition of every stream. It is called "Partition 3 1".
func GroupByPartition(job Job) ([]Task, error) {
	return job.group(func(p Partition, bucket int) string {
		if bucket == NoBucket {
			return fmt.Sprintf("Partition %d", p.Number)
		}
		return fmt.Sprintf("Partition %d %d", p.Number, bucket)
	})
}

// GroupBySystemStreamPartition makes a task for each partition and bucket.
// It is called "SystemStreamPartition [system, stream, 3, 1]".
func GroupBySystemStreamPartition(job Job) ([]Task, error) {
	return job.group(func(p Partition, bucket int) string {
		if bucket == NoBucket {
			return fmt.Sprintf("SystemStreamPartition [%s, %s, %d]", p.System, p.Stream, p.Number)
		}
		return fmt.Sprintf("SystemStreamPartition [%s, %s, %d, %d]", p.System, p.Stream, p.Number, bucket)
	})
}

func (job Job) group(name func(p Partition, bucket int) string) ([]Task, error) {
	factor := cmp.Or(job.Factor, 1)
	if err := checkFactor(factor); err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(job.Partitions, job.Broadcast) {
		if p.System == "" || p.Stream == "" || p.Number < 0 {
			return nil, fmt.Errorf("elastic: partition %q needs a system, a stream and a number from 0 up", p)
		}
	}
	broadcast := sortedSet(job.Broadcast)
	var groups []string
	members := map[string][]Partition{}
	for _, p := range sortedSet(job.Partitions) {
		if _, isBroadcast := slices.BinarySearchFunc(broadcast, p, comparePartitions); isBroadcast {
			continue
		}
		group := name(p, NoBucket)
		if members[group] == nil {
			groups = append(groups, group)
		}
		members[group] = append(members[group], p)
	}
	var tasks []Task
	for _, group := range groups {
		for bucket := range factor {
			if factor == 1 {
				bucket = NoBucket
			}
			tasks = append(tasks, Task{
				Name: name(members[group][0], bucket), Group: group, Bucket: bucket, Factor: factor,
				Partitions: slices.Clone(members[group]), Broadcast: slices.Clone(broadcast),
			})
		}
	}
	return tasks, nil
}

func sortedSet(partitions []Partition) []Partition {
	return slices.Compact(slices.SortedFunc(slices.Values(partitions), comparePartitions))
}

func comparePartitions(a, b Partition) int {
	return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.System, b.System), cmp.Compare(a.Stream, b.Stream))
}
