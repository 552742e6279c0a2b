// Package illtyped does not compile.
package illtyped

import "absent/xxhash"

func Shard(table []int, hash int32, key xxhash.Key) int {
	a, b := xxhash.Sum64(key)%missing, int32()
	a %= b
	_ = table[-xxhash.Hash()%0] + key.hash[^a]
	_ = func() { return missing % 3 }
	return table[hash%7] // want `can be negative`
}
