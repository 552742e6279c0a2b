package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// groupBy partitions items by key. Groups and their members keep the order of items.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i = len(groups)
			index[k] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct returns items without repeats, in order of first mention.
func distinct[T comparable](items []T) []T {
	var kept []T
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// phrase lists names for a sentence, as "a, b and c", cutting a long list short.
func phrase(names []string, conjunction string) string {
	const longest = 6
	last := len(names) - 1
	switch {
	case len(names) > longest:
		return fmt.Sprintf("%s %s %d more", strings.Join(names[:longest-1], ", "), conjunction, len(names)-longest+1)
	case len(names) > 1:
		return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
	}
	return strings.Join(names, "")
}

func numbered(names []string) map[string]int {
	numbers := make(map[string]int, len(names))
	for i, name := range names {
		numbers[name] = i
	}
	return numbers
}

// sortedSet sorts items in place, and drops repeats.
func sortedSet[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

// A union partitions the numbers below its length into sets that can be joined.
type union []int

func newUnion(n int) union {
	u := make(union, n)
	for i := range u {
		u[i] = i
	}
	return u
}

func (u union) find(i int) int {
	for u[i] != i {
		u[i] = u[u[i]]
		i = u[i]
	}
	return i
}

// join reports whether a and b were in different sets.
func (u union) join(a, b int) bool {
	a, b = u.find(a), u.find(b)
	u[max(a, b)] = min(a, b)
	return a != b
}
