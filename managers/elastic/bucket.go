// Package elastic runs more tasks than a stream has partitions, as Apache
// Samza's elasticity does: a factor F splits each partition into F key buckets,
// and each bucket goes to a task of its own.
//
// A grouper makes the tasks of a [Job], and a [Loop] runs some or all of them.
// The factor may change between runs, and no message is skipped.
package elastic

import (
	"fmt"
	"unicode/utf16"
)

const (
	// NoBucket is the bucket of every task and message at factor 1.
	NoBucket = -1
	// MaxFactor is the highest factor.
	MaxFactor = 1 << 16
)

// A Key decides a message's bucket.
type Key interface {
	// HashCode must give equal keys the same hash in every process.
	HashCode() int32
}

// A StringKey hashes like Java's String.
type StringKey string

// HashCode hashes the key's UTF-16 code units.
func (k StringKey) HashCode() int32 {
	var hash int32
	var units [2]uint16
	for _, character := range k {
		for _, unit := range utf16.AppendRune(units[:0], character) {
			hash = 31*hash + int32(unit)
		}
	}
	return hash
}

// A BytesKey hashes by content, like Java's Arrays.hashCode.
type BytesKey []byte

// HashCode hashes the key's bytes, taken as signed.
func (k BytesKey) HashCode() int32 {
	hash := int32(1)
	for _, b := range k {
		hash = 31*hash + int32(int8(b))
	}
	return hash
}

// Bucket returns the bucket of a message, from 0 to factor-1, or [NoBucket] at
// factor 1. A nil key is replaced by the offset, which may be empty.
func Bucket(key Key, offset string, factor int) (int, error) {
	if err := checkFactor(factor); err != nil {
		return 0, err
	}
	if factor == 1 {
		return NoBucket, nil
	}
	if key == nil {
		key = StringKey(offset)
	}
	// In 32 bits the lowest hash has no absolute value.
	hash := int64(key.HashCode())
	if hash < 0 {
		hash = -hash
	}
	bucket := hash % int64(factor)
	return int(bucket), nil
}

func checkFactor(factor int) error {
	if factor < 1 || factor > MaxFactor {
		return fmt.Errorf("elastic: the factor is %d, want 1 to %d", factor, MaxFactor)
	}
	return nil
}

func checkBucket(bucket, factor int) error {
	if err := checkFactor(factor); err != nil {
		return err
	}
	if factor == 1 && bucket != NoBucket || factor > 1 && (bucket < 0 || bucket >= factor) {
		return fmt.Errorf("elastic: there is no bucket %d at factor %d", bucket, factor)
	}
	return nil
}
