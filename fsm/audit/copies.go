package audit

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// Every two members of a close copy, or of a loose one, are at least so alike.
	closeCopy, looseCopy = 0.65, 0.35
	// mostComparisons bounds how many bodies one is compared with, which keeps the cost linear.
	mostComparisons = 48
)

type bodyPair struct{ a, b int }

// partialCopies clusters the bodies that have many statements in common.
func partialCopies(all []*body) []kinship {
	alike, pairs := compareBodies(all)
	slices.SortStableFunc(pairs, func(p, q bodyPair) int { return cmp.Compare(alike[q], alike[p]) })
	clusters := make([][]int, len(all)) // by body
	for i := range all {
		clusters[i] = []int{i}
	}
	var found []kinship
	for _, least := range []float64{closeCopy, looseCopy} {
		for _, p := range pairs {
			a, b := clusters[p.a], clusters[p.b]
			if a[0] != b[0] && allAlike(a, b, alike, least) {
				merged := sortedSet(slices.Concat(a, b))
				for _, i := range merged {
					clusters[i] = merged
				}
			}
		}
		for i, cluster := range clusters {
			if cluster[0] == i && len(cluster) > 1 {
				found = append(found, copyKinship(all, cluster, alike))
			}
		}
	}
	return found
}

// compareBodies measures the pairs of bodies that share a statement, the rarest statements first.
func compareBodies(all []*body) (alike map[bodyPair]float64, pairs []bodyPair) {
	sharers := holders(all, func(b *body) []string {
		var shapes []string
		for _, s := range b.steps {
			shapes = append(shapes, s.Shape)
		}
		return distinct(shapes)
	})
	slices.SortStableFunc(sharers, func(a, b holding) int { return len(a.members) - len(b.members) })
	alike = map[bodyPair]float64{}
	compared := make([]int, len(all))
	for _, h := range sharers {
		for i, a := range h.members {
			for _, b := range h.members[i+1 : min(len(h.members), i+1+mostComparisons)] {
				p := bodyPair{a.order, b.order}
				if _, done := alike[p]; done || compared[p.a] == mostComparisons {
					continue
				}
				compared[p.a]++
				if alike[p] = likeness(a, b); alike[p] >= looseCopy {
					pairs = append(pairs, p)
				}
			}
		}
	}
	return alike, pairs
}

func allAlike(as, bs []int, alike map[bodyPair]float64, least float64) bool {
	for _, a := range as {
		for _, b := range bs {
			if alike[bodyPair{min(a, b), max(a, b)}] < least {
				return false
			}
		}
	}
	return true
}

func copyKinship(all []*body, cluster []int, alike map[bodyPair]float64) kinship {
	var members []*body
	sum, pairs := 0.0, 0.0
	for n, i := range cluster {
		members = append(members, all[i])
		for _, j := range cluster[:n] {
			sum, pairs = sum+alike[bodyPair{j, i}], pairs+1
		}
	}
	reason := fmt.Sprintf("they are partial copies, %.0f%% alike", 100*sum/pairs)
	if calls := commonCalls(members); len(calls) > 0 {
		reason += ", that all call " + phrase(calls, "and")
	}
	// Just short of 1, so that a clone is called one.
	return kinship{members, reason, min(sum/pairs, 0.99), describeRest}
}
