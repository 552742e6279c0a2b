// Package keys has hashes for another package to reduce.
package keys

func Code(key string) (h int32) {
	for _, c := range key {
		h = 31*h + c
	}
	return h
}

func Hash(key string) int32 { return Code(key) & 0x7fffffff }

func JavaHash(key string) int { return int(Code(key)) }
