package shuffle

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/internal/sources"
)

// sizes sums the size reports of the scatter-gather sources.
type sizes struct {
	reported   map[managers.TaskID]bool
	bySource   map[string]*sourceSize
	partitions []int64
	coarse     bool
}

type sourceSize struct {
	reports int64
	bytes   big.Int
}

func newSizes(partitions int, coarse bool) *sizes {
	return &sizes{
		reported: map[managers.TaskID]bool{}, bySource: map[string]*sourceSize{},
		partitions: make([]int64, partitions), coarse: coarse,
	}
}

func (s *sizes) add(producer managers.TaskID, output managers.OutputSize) error {
	switch {
	case output.Bytes < 0 || slices.ContainsFunc(output.PartitionBytes, func(bytes int64) bool { return bytes < 0 }):
		return fmt.Errorf("shuffle: task %s reports a negative size", producer)
	case len(output.PartitionBytes) > len(s.partitions):
		return fmt.Errorf("shuffle: task %s reports %d partitions, but there are %d", producer, len(output.PartitionBytes), len(s.partitions))
	case s.reported[producer]:
		return nil
	}
	s.reported[producer] = true
	if s.bySource[producer.Vertex] == nil {
		s.bySource[producer.Vertex] = &sourceSize{}
	}
	source := s.bySource[producer.Vertex]
	source.reports++
	source.bytes.Add(&source.bytes, big.NewInt(output.Bytes))
	for partition, bytes := range output.PartitionBytes {
		if s.coarse {
			bytes = coarsen(bytes)
		}
		s.partitions[partition] = saturatingSum(s.partitions[partition], bytes)
	}
	return nil
}

// coarsen rounds up to MiB, then down to 0, 1, 10, 100 or 1000.
func coarsen(bytes int64) int64 {
	for _, class := range []int64{1000, 100, 10, 1} {
		if bytes > (class-1)*mebibyte {
			return class
		}
	}
	return 0
}

func saturatingSum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

func (s *sizes) below(limit int64) bool {
	total := new(big.Int)
	for _, source := range s.bySource {
		total.Add(total, &source.bytes)
	}
	return total.Cmp(big.NewInt(limit)) < 0
}

// tasksWanted extrapolates the reports to all source tasks, and returns how many
// tasks, up to atMost, would each read taskInput bytes.
func (s *sizes) tasksWanted(all []*sources.Source, taskInput int64, atMost int) int {
	expected := new(big.Int)
	for _, source := range all {
		if size := s.bySource[source.Source]; size != nil {
			share := new(big.Int).Mul(&size.bytes, big.NewInt(int64(source.Tasks)))
			expected.Add(expected, share.Quo(share, big.NewInt(size.reports)))
		}
	}
	expected.Add(expected, big.NewInt(taskInput-1))
	wanted := expected.Quo(expected, big.NewInt(taskInput))
	if wanted.Cmp(big.NewInt(int64(atMost))) > 0 {
		return atMost
	}
	return int(wanted.Int64())
}

// sortLargestFirst orders tasks by the known size of their partitions, and
// leaves equal ones as they are.
func (s *sizes) sortLargestFirst(tasks []int, partitionsPerTask int) {
	taskSizes := make([]int64, len(s.partitions))
	for partition, size := range s.partitions {
		task := partition / partitionsPerTask
		taskSizes[task] = saturatingSum(taskSizes[task], size)
	}
	slices.SortStableFunc(tasks, func(a, b int) int { return cmp.Compare(taskSizes[b], taskSizes[a]) })
}
