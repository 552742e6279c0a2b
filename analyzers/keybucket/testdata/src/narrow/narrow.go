// Package narrow is correct only where int has 64 bits.
package narrow

func Shard(hash uint32, shards int) int { return int(hash) % shards }
