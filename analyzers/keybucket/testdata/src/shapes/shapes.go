// Package shapes has hashes and buckets that no name gives away.
package shapes

import "hash/crc32"

func Golden(id uint64, table []int) int {
	x := id * 0x9E3779B97F4A7C15
	x ^= x >> 29
	return table[int(x)%len(table)] // want `negative`
}

func TopHalf(id uint64, table []int) int { return table[int(id*0x9E3779B97F4A7C15>>33)%len(table)] }

func Scaled(id int64, table []int) int { return table[id*2654435761%int64(len(table))] }

type Task struct{ id, total, check int32 }

func (t Task) Owns(key []byte) bool {
	return int32(crc32.ChecksumIEEE(key))%t.total == t.id // want `negative`
}

func (t Task) Intact(key []byte) bool { return int32(crc32.ChecksumIEEE(key))%t.total == t.check }

type code int32

func codeOf(key []byte) code { return code(crc32.ChecksumIEEE(key)) }

func (c code) within(n int) int { return int(c) % n } // want `negative`

func Lookup(key []byte, table []int) int { return table[codeOf(key).within(len(table))] }

func Enrolled(user []byte, percent int32) bool {
	return int32(crc32.ChecksumIEEE(user))%100 < percent // want `negative`
}

func EnrolledEvenly(user []byte, percent uint32) bool { return crc32.ChecksumIEEE(user)%100 < percent }
