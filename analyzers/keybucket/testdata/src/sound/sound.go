// Package sound reduces hashes correctly. Nothing here is reported.
package sound

import (
	"hash/crc32"
	"hash/crc64"
	"math"
)

type Key interface {
	HashCode() int32
	// Hash is never negative.
	Hash() int64
}

func sum64(key []byte) uint64 { return crc64.Checksum(key, nil) }

func Unsigned(shards []int, key []byte, k Key) int {
	return shards[sum64(key)%uint64(len(shards))] + shards[int(uint32(k.HashCode())%8)]
}

func Widened(shards []int, key []byte) int {
	return shards[int64(crc32.ChecksumIEEE(key))%int64(len(shards))]
}

func Masked(shards []int, key []byte, k Key) int {
	n := len(shards)
	return shards[int(k.HashCode()&math.MaxInt32)%n] + shards[int64(sum64(key)>>1)%7] +
		shards[int64(sum64(key)&^(1<<63))%7] + shards[(k.HashCode()&^math.MinInt32)%7] + shards[k.HashCode()&7]
}

func Promised(shards []int, k Key) int { return shards[k.Hash()%7] }

func FloorBucket(k Key, n int32) int32 { return (k.HashCode()%n + n) % n }

func CorrectedBucket(k Key, n int32) int32 {
	bucket := k.HashCode() % n
	if bucket < 0 {
		bucket += n
	}
	return bucket
}

func NegatedBucket(k Key, n int32) int32 {
	bucket := k.HashCode() % n
	if bucket >= 0 {
		return bucket
	}
	return -bucket
}

func WideBucket(k Key, n int) int {
	hash := int64(k.HashCode())
	if hash < 0 {
		hash = -hash
	}
	return int(hash % int64(n))
}

func LongBucket(key []byte, n int64) int64 {
	hash := int64(sum64(key))
	if hash < 0 {
		hash *= -1
	}
	return hash % n
}

func abs(x int32) int32 {
	switch {
	case x == math.MinInt32:
		return 0
	case x < 0:
		return -x
	}
	return x
}

func GuardedBucket(k Key, n int32) int32 { return abs(k.HashCode()) % n }

func PowerOfTwoBucket(k Key) int32 {
	hash := k.HashCode()
	if hash < 0 {
		hash = -hash
	}
	return hash % 16
}

func UnsignedAbsBucket(k Key, n uint32) uint32 {
	hash := k.HashCode()
	if hash < 0 {
		hash = -hash
	}
	return uint32(hash) % n
}

func floorMod(x, n int32) int32 {
	if r := x % n; r >= 0 {
		return r
	}
	return x%n + n
}

func HelpedBucket(k Key, n int32) int32 { return floorMod(k.HashCode(), n) }

func rawSlot(k Key, n int32) int32 { return k.HashCode() % n }

func CallerCorrects(k Key, table []int) int {
	slot := rawSlot(k, int32(len(table)))
	if slot < 0 {
		slot = -slot
	}
	return table[slot]
}

func RollingBucket(word string, n int64) int64 {
	var h int64
	for _, c := range word {
		h = (h*31 + int64(c)) % 1_000_000_007
	}
	return h % n
}

func SumBucket(word string, n int) int {
	hash := 0
	for _, c := range word {
		hash += int(c)
	}
	return hash % n
}

func DecimalBucket(digits string, n int) int {
	value := 0
	for _, c := range digits {
		value = value*10 + int(c-'0')
	}
	return value % n
}

func slot(hash, n int64) int64 { return hash % n }

func Lookup(table []int, key []byte) int {
	return table[slot(int64(crc32.ChecksumIEEE(key)), int64(len(table)))]
}

func IsSampled(k Key) bool { return k.HashCode()%100 == 0 }

func Jitter(k Key) int32 { return k.HashCode() % 1000 }

func Group(groups map[int32][]Key, k Key) { groups[k.HashCode()%7] = nil }

type Cursor struct{ bucket int32 }

func (c *Cursor) Seek(k Key, n int32) {
	c.bucket = k.HashCode() % n
	if c.bucket < 0 {
		c.bucket += n
	}
}

type Ring interface{ Hash(key uint64, n int) int }

func Replica(ring Ring, nodes []string, key uint64) string {
	return nodes[(ring.Hash(key, len(nodes))+1)%len(nodes)]
}

func NextWorker(turn, workers int) int { return (turn + 1) % workers }

func CarefulBucket(k Key, n int32) int32 {
	hash := k.HashCode()
	if hash < 0 && hash != math.MinInt32 {
		hash = -hash
	} else if hash < 0 {
		hash = 0
	}
	return hash % n
}

func Stagger(k Key, most int32) int32 { return k.HashCode() % most }
