package torus

import "slices"

// offsets is a set of places on a ring, as ascending distances from a member.
type offsets []int32

// line is a reduce-scatter on a ring of n, as member 0 sees it. The others see the same or, where
// odd members are mirrored, its reflection.
type line struct {
	n         int
	mirrorOdd bool
	steps     int
	moves     int                                    // messages that a member sends in a step
	move      func(step, j int) (hop int, _ offsets) // where the j-th goes, and its blocks
	held      func(step int) offsets                 // the blocks that a member answers for before a step
}

func everywhere(n int) offsets {
	all := make(offsets, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// ring passes one block a step to the next member. Other sides wait until it has finished.
func ring(n int) line {
	all := everywhere(n)
	return line{
		n: n, steps: n - 1, moves: 1,
		move: func(step, _ int) (int, offsets) { return 1, all[n-1-step : n-step] },
		held: func(step int) offsets { return all[:n-step] },
	}
}

// swing has the hops 1, -1, 3, -5, 11, ... for even members, and the opposite for odd ones.
// An odd ring cannot pair its members off, and takes the hops 1, 2, 4, ...
func swing(n int) line {
	var hops [][]int
	for reach, hop := 1, 1; reach < n; reach, hop = 2*reach, 1-2*hop {
		if n%2 == 0 {
			hops = append(hops, []int{hop})
		} else {
			hops = append(hops, []int{reach})
		}
	}
	return byReach(n, hops, n%2 == 0)
}

// trivance has the hops ±1, ±3, ±9, ..., with the last just long enough to close the ring.
func trivance(n int) line {
	var hops [][]int
	for reach := 1; reach < n; reach *= 3 {
		hop := min(reach, (n-reach+1)/2)
		hops = append(hops, []int{hop, -hop})
	}
	return byReach(n, hops, false)
}

// byReach derives the blocks from the hops. A member keeps each block whose owner it can still
// reach in later steps, and hands every other to the first peer that can.
func byReach(n int, hops [][]int, mirrorOdd bool) line {
	held, sent := make([]offsets, len(hops)+1), make([][]offsets, len(hops))
	held[len(hops)] = offsets{0}
	reached := make([]bool, n)
	reached[0] = true
	for step := len(hops) - 1; step >= 0; step-- {
		held[step] = slices.Clone(held[step+1])
		for _, hop := range hops[step] {
			var blocks offsets
			for _, o := range held[step+1] {
				if mirrorOdd {
					o = -o
				}
				if block := mod(hop+int(o), n); !reached[block] {
					reached[block] = true
					blocks = append(blocks, int32(block))
				}
			}
			slices.Sort(blocks)
			sent[step] = append(sent[step], blocks)
			held[step] = append(held[step], blocks...)
		}
		slices.Sort(held[step])
	}
	return line{
		n: n, mirrorOdd: mirrorOdd, steps: len(hops), moves: len(hops[0]),
		move: func(step, j int) (int, offsets) { return hops[step][j], sent[step][j] },
		held: func(step int) offsets { return held[step] },
	}
}

// sign returns -1 if the member at x sees the line reflected, in a part that runs the given way.
func (l *line) sign(x, way int) int {
	if l.mirrorOdd && x&1 == 1 {
		return -way
	}
	return way
}

// peers returns where the member at x sends with a hop, and from where that hop reaches it.
func (l *line) peers(x, way, hop int) (to, from int) {
	hop *= l.sign(x, way)
	to = wrap(x+hop, l.n)
	if l.mirrorOdd {
		return to, to
	}
	return to, wrap(x-hop, l.n)
}

// around counts the places x + sign·o, for the offsets o of a set, that are under t and that are t.
func (l *line) around(set offsets, x, sign, t int) (under, equal int) {
	switch len(set) {
	case l.n:
		return t, 1
	case 1:
		place := wrap(x+sign*int(set[0]), l.n)
		return min(max(t-place, 0), 1), 1 - min(max(t-place, place-t), 1)
	}
	if _, found := slices.BinarySearch(set, int32(wrap(sign*(t-x), l.n))); found {
		equal = 1
	}
	first := wrap(-x, l.n) // of the t offsets in question, which are consecutive round the ring
	if sign < 0 {
		first = wrap(x-t+1, l.n)
	}
	before := func(o int) int {
		i, _ := slices.BinarySearch(set, int32(o))
		return i
	}
	return before(first+t) - before(first) + before(first+t-l.n), equal
}

func mod(i, n int) int { return wrap(i%n, n) }
