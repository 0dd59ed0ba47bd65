package tree

import "math/bits"

// Flat makes every other member a child of the root, in ascending order.
func Flat(n, root int) *Tree {
	return Build(n, func(v int, add func(int)) {
		for child := 0; v == root && child < n; child++ {
			if child != root {
				add(child)
			}
		}
	})
}

// Knomial gives v the children v + j·d, for 0 < j < k and every power d of k below the largest
// that divides v. The nearest child comes first.
func Knomial(n, k int) *Tree {
	return Build(n, func(v int, add func(int)) {
		for d := 1; d < n && v%(d*k) == 0; d *= k {
			for j := 1; j < k; j++ {
				add(v + j*d)
			}
		}
	})
}

// KnomialByLevel is Knomial with the farthest level first, but the nearest child first in each level.
func KnomialByLevel(n, k int) *Tree {
	return Build(n, func(v int, add func(int)) {
		d := 1
		for d < n && v%(d*k) == 0 {
			d *= k
		}
		for d /= k; d > 0; d /= k {
			for j := 1; j < k; j++ {
				add(v + j*d)
			}
		}
	})
}

// Binomial is the k-nomial tree of radix 2, with the nearest child first.
func Binomial(n int) *Tree { return Knomial(n, 2) }

// BinomialFarFirst is Binomial with the farthest child, and so the largest subtree, first.
func BinomialFarFirst(n int) *Tree { return KnomialByLevel(n, 2) }

// Doubling is the binomial tree in which the members that have the data are always the lowest:
// v has the children v + d for every power of two d above v.
func Doubling(n int) *Tree {
	return Build(n, func(v int, add func(int)) {
		for d := 1 << bits.Len(uint(v)); d < n; d *= 2 {
			add(v + d)
		}
	})
}

// Heap gives v the children k·v + 1 to k·v + k.
func Heap(n, k int) *Tree {
	return Build(n, func(v int, add func(int)) {
		for child := k*v + 1; child <= k*v+k && child < n; child++ {
			add(child)
		}
	})
}

// Binary is the heap of radix 2.
func Binary(n int) *Tree { return Heap(n, 2) }

// Chain is a single line.
func Chain(n int) *Tree { return Heap(n, 1) }

// Interleaved is the binary tree whose left half has the odd members and whose right half the even ones.
func Interleaved(n int) *Tree {
	return Build(n, func(v int, add func(int)) {
		level := 1 << (bits.Len(uint(v+1)) - 1)
		add(v + level)
		add(v + 2*level)
	})
}

// Chains hangs k lines of consecutive members from the root, the longer ones first.
func Chains(n, k int) *Tree {
	k = max(min(k, n-1), 1)
	heads := make([]bool, n+1)
	for i := range k {
		heads[1+i*((n-1)/k)+min(i, (n-1)%k)] = true
	}
	return Build(n, func(v int, add func(int)) {
		if v > 0 && !heads[v+1] {
			add(v + 1)
		}
		for head := 1; v == 0 && head < n; head++ {
			if heads[head] {
				add(head)
			}
		}
	})
}

// InOrder is the binary search tree whose left subtrees are complete. Its leaves are the even members.
func InOrder(n int) *Tree {
	return divide(n, func(lo, count int) (top int, first, second run) {
		left := 1<<(bits.Len(uint(count))-1) - 1
		return lo + left, run{lo, left}, run{lo + left + 1, count - left - 1}
	})
}

// PostOrder is the binary tree in which each run of members hangs from its last, the upper half
// first, so that a reduction keeps the order of its operands.
func PostOrder(n int) *Tree {
	return divide(n, func(lo, count int) (top int, first, second run) {
		return lo + count - 1, run{lo + count/2, count - count/2 - 1}, run{lo, count / 2}
	})
}

type run struct{ lo, count int }

// divide builds a binary tree from a rule that splits a run of members into a top and two runs.
func divide(n int, split func(lo, count int) (top int, first, second run)) *Tree {
	children := make([][2]int32, n)
	var grow func(r run) int32
	grow = func(r run) int32 {
		if r.count <= 0 {
			return None
		}
		top, first, second := split(r.lo, r.count)
		children[top] = [2]int32{grow(first), grow(second)}
		return int32(top)
	}
	grow(run{0, n})
	return Build(n, func(v int, add func(int)) {
		add(int(children[v][0]))
		add(int(children[v][1]))
	})
}
