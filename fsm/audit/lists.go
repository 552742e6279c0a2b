package audit

import (
	"fmt"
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
