package rewrite

import (
	"math"
	"slices"
)

// node is a basic block, or a loop.
type node struct {
	block int    // of a loop, its header: the block at which each round starts
	body  []node // of a loop, starting with the header
}

// order sorts the blocks into nested loops, so that every jump goes forward, or to the header of a loop that it is in.
// Go's own order will not do: it puts unlikely blocks last, from where they jump back without being loops.
// Blocks that cannot be reached are left out.
//
// The loops are the strongly connected components of the graph, found by Tarjan's algorithm.
// Without its header a loop falls into components again, which are its inner loops.
func order(f *function) []node {
	s := sorter{f: f, number: make([]int, len(f.blocks))}
	nodes := s.sort(0)
	for i, b := range f.blocks {
		if b.entered { // the block that follows a recover may have no other way in
			nodes = slices.Insert(nodes, 1, s.sort(i)...)
		}
	}
	return nodes
}

// The numbers of blocks that are not on the sorter's stack.
const (
	unseen = 0
	placed = math.MaxInt
)

type sorter struct {
	f      *function
	stack  []int // blocks whose component is not complete yet
	number []int // of each block: its height on the stack, from 1
}

// sort returns the unseen blocks that can be reached from the given ones.
func (s *sorter) sort(from ...int) []node {
	var nodes []node
	for _, b := range from {
		if s.number[b] == unseen {
			s.visit(b, &nodes)
		}
	}
	slices.Reverse(nodes)
	return nodes
}

// visit appends each component after all those that it leads to. It returns the lowest number that b leads to.
func (s *sorter) visit(b int, nodes *[]node) int {
	s.stack = append(s.stack, b)
	height, lowest := len(s.stack), placed
	s.number[b] = height
	targets := s.f.blocks[b].targets()
	for _, target := range targets {
		if s.number[target] == unseen {
			lowest = min(lowest, s.visit(target, nodes))
		} else {
			lowest = min(lowest, s.number[target])
		}
	}
	if lowest < height {
		return lowest // b is in a loop whose header is further down
	}
	for _, member := range s.stack[height:] {
		s.number[member] = unseen
	}
	s.stack, s.number[b] = s.stack[:height-1], placed
	n := node{block: b}
	if lowest == height {
		n.body = append([]node{{block: b}}, s.sort(targets...)...)
	}
	*nodes = append(*nodes, n)
	return placed
}

// targets returns the blocks that b jumps to.
func (b *block) targets() []int {
	var targets []int
	for _, in := range b.code {
		if in.op == opJump || in.op == opJumpIf {
			targets = append(targets, int(in.arg))
		}
	}
	return targets
}
