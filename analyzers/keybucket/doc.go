// Package keybucket defines an Analyzer that reports buckets that a negative hash can make negative.
//
// keybucket: report a hash that can be negative, reduced by % and used as a bucket or an index
//
// In Go, as in Java, a remainder has the sign of its dividend. So hash % n lies between -n and n
// if the hash can be negative: as an index it panics, and as a partition it names one that nobody
// owns. The check works out the range of each hash as it passes through conversions, masks, tests
// and helpers, also in other packages of the same module. A hash can be negative if:
//
//   - its type is signed, as with a HashCode method or the loop h = 31*h + c;
//   - it is converted to a type that is too narrow or has a sign, as in int32(h.Sum32()) and
//     int(h.Sum64());
//   - its absolute value is taken in 32 bits, where that of the lowest value is still negative.
//
// The size of int is that of the target: int(h.Sum32()) is reported only when GOARCH has 32 bits.
//
// The remainder is reported when it indexes a slice or an array, or when names show it to be a
// bucket, partition or shard and it is returned, stored, passed on or compared with another or
// with a percentage.
//
// It leaves alone a remainder taken in an unsigned type, a hash whose sign bit is masked or shifted
// out, an absolute value taken in 64 bits, a 32-bit one that is reduced by a constant power of two,
// a remainder that is corrected afterwards, and a hash whose comment says that it is not negative.
//
// There is no suggested fix: each repair sends some keys to other buckets than the next one does,
// and which is right depends on who else computes them.
//
// # Wrong
//
//	func (c *Cache) shardOf(key string) *shard {
//		return c.shards[int(xxhash.Sum64String(key))%len(c.shards)]
//	}
//
// # Right
//
//	func (c *Cache) shardOf(key string) *shard {
//		return c.shards[xxhash.Sum64String(key)%uint64(len(c.shards))]
//	}
//
// # Not seen
//
// A hash is known by its name, its package or its multiplier, so other negative numbers are
// not followed; nor are hashes that pass through slices, maps or channels. A result of type int
// from another module is trusted not to be negative.
package keybucket
