// Package buckets reduces hashes that can be negative.
package buckets

import (
	"crypto/md5"
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"math"
)

type Key interface{ HashCode() int32 }

func Partition(key Key, n int32) int32 {
	return key.HashCode() % n // want `key.HashCode\(\) % n can be negative, so some keys get a bucket that does not exist: key.HashCode\(\) is a signed hash`
}

func Pick(names []string, key []byte) string {
	h := fnv.New64a()
	h.Write(key)
	return names[int(h.Sum64())%len(names)] // want `some keys panic with an index out of range: int has \d+ bits`
}

func Owner(key []byte, shards int32) int32 {
	sum := int32(crc32.ChecksumIEEE(key))
	sum %= shards // want `int32 does not hold every value`
	return sum
}

func code(s string) int {
	h := 0
	for _, c := range s {
		h = 31*h + int(c)
	}
	return h
}

func Count(table *[64]int, word string) {
	table[code(word)%64]++ // want `overflows`
}

func Lane(word string, lanes []chan string) {
	h := int32(5381)
	for i := range len(word) {
		h = h<<5 + h + int32(word[i])
	}
	lanes[int(h)%len(lanes)] <- word // want `overflows`
}

func Bucket(key Key, factor int) int {
	hash := key.HashCode()
	if hash < 0 {
		hash = -hash
	}
	return int(hash) % factor // want `the absolute value of the lowest 32-bit integer is still negative`
}

func abs[T int32 | int64](x T) T {
	if x < 0 {
		return -x
	}
	return x
}

func Shard(key Key, n int32) int32 {
	return abs(key.HashCode()) % n // want `lowest 32-bit integer`
}

func ShardByFloat(key Key, n int32) int32 {
	return int32(math.Abs(float64(key.HashCode()))) % n // want `can be negative`
}

func Server(servers []string, key []byte) string {
	digest := md5.Sum(key)
	n := int64(binary.BigEndian.Uint64(digest[:8]))
	return servers[n%int64(len(servers))] // want `int64 does not hold`
}

func reduce(x, n int32) int32 { return x % n } // want `x % n can be negative`

func Route(key Key, queues [][]Key) []Key { return queues[reduce(key.HashCode(), int32(len(queues)))] }

func SlotOf(hash int64, slots int64) uint32 {
	return uint32(hash % slots) // want `hash is a signed hash`
}

type Message struct {
	keyHash   int32
	partition int32
}

func NewMessage(key Key) *Message { return &Message{keyHash: key.HashCode()} }

func (m *Message) Assign(n int32) {
	m.partition = m.keyHash % n // want `can be negative`
}

func Owns(key Key, shardCount, self int32) bool {
	return key.HashCode()%shardCount == self // want `can be negative`
}

func Balancer(hasher func(string) int64, backends []string) func(string) string {
	return func(key string) string {
		return backends[hasher(key)%int64(len(backends))] // want `can be negative`
	}
}

func TaskFor(key Key, n int32) int32 {
	return key.HashCode() % n // want `can be negative`
}

func Deliver(key Key, inboxes map[int]chan Key) {
	hash := key.HashCode()
	inboxes[int(max(hash, -hash))%len(inboxes)] <- key // want `lowest 32-bit integer`
}
