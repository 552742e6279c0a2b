package elastic

import "fmt"

// A Checkpoint says that a task has processed its messages of one partition up
// to and including Offset.
type Checkpoint struct {
	Partition Partition
	// Group is the task's group for a broadcast partition, and otherwise empty.
	Group          string
	Bucket, Factor int
	Offset         int64
}

// noOffset precedes the first message.
const noOffset = -1

// A history holds the highest offset of each bucket at each factor.
type history map[lineage]map[int]map[int]int64

// A lineage is the checkpoints that can stand in for each other.
type lineage struct {
	partition Partition
	group     string
}

func newHistory(checkpoints []Checkpoint) (history, error) {
	h := history{}
	for _, c := range checkpoints {
		if err := checkBucket(c.Bucket, c.Factor); err != nil {
			return nil, fmt.Errorf("%w, in a checkpoint of %s", err, c.Partition)
		}
		if c.Offset < 0 {
			return nil, fmt.Errorf("elastic: a checkpoint of %s has the offset %d", c.Partition, c.Offset)
		}
		key := lineage{c.Partition, c.Group}
		if h[key] == nil {
			h[key] = map[int]map[int]int64{}
		}
		if h[key][c.Factor] == nil {
			h[key][c.Factor] = map[int]int64{}
		}
		offsets, bucket := h[key][c.Factor], max(c.Bucket, 0)
		offsets[bucket] = max(offsets[bucket], c.Offset)
	}
	return h, nil
}

// processed returns the highest offset up to which a bucket is known to be processed.
//
// At an old factor, the bucket's keys lay in the buckets that equal it modulo
// the factors' greatest common divisor. That factor vouches for the slowest of
// them, and for nothing if one has no checkpoint.
func (h history) processed(key lineage, bucket, factor int) int64 {
	best := int64(noOffset)
	for oldFactor, offsets := range h[key] {
		step := greatestCommonDivisor(factor, oldFactor)
		first := max(bucket, 0) % step
		slowest := offsets[first]
		for old := first; old < oldFactor && slowest != noOffset; old += step {
			offset, found := offsets[old]
			if !found {
				offset = noOffset
			}
			slowest = min(slowest, offset)
		}
		best = max(best, slowest)
	}
	return best
}

func greatestCommonDivisor(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
