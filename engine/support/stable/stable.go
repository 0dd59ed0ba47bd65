// Package stable sorts slices of any type with one copy of the algorithm.
//
// The compiler repeats the sorts of package slices for every type of element, at about 4 kB
// of the page's download each. Here only indices are sorted. The linter holds the page's packages to this one;
// a hot loop should still use slices, and say so in a nolint comment.
package stable

import (
	"cmp"
	"slices"
)

// Sort puts items in ascending order.
func Sort[T cmp.Ordered](items []T) { SortFunc(items, cmp.Compare) }

// SortFunc sorts items as slices.SortStableFunc does: equal ones keep their order.
func SortFunc[T any](items []T, compare func(a, b T) int) {
	unsorted := slices.Clone(items)
	for to, from := range order(len(items), func(i, j int32) int { return compare(unsorted[i], unsorted[j]) }) {
		items[to] = unsorted[from]
	}
}

// SortedFunc returns a sorted copy of items.
func SortedFunc[T any](items []T, compare func(a, b T) int) []T {
	sorted := slices.Clone(items)
	SortFunc(sorted, compare)
	return sorted
}

// Keys returns the keys of m in ascending order.
func Keys[K cmp.Ordered, V any](m map[K]V) []K {
	var keys []K
	for key := range m {
		keys = append(keys, key)
	}
	Sort(keys)
	return keys
}

// order returns 0 to n-1 in the order of compare, and the lower first on a tie.
func order(n int, compare func(i, j int32) int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(i)
	}
	slices.SortFunc(indices, func(i, j int32) int {
		if c := compare(i, j); c != 0 {
			return c
		}
		return int(i - j)
	})
	return indices
}
