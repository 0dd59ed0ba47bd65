package pattern

import "github.com/toruscope/toruscope/engine/workload/collective/tree"

// DoubleTree is two binary trees, each for half of the data, such that a member with children in
// one is a leaf of the other. Every member so sends and receives about one buffer's worth.
type DoubleTree struct {
	c      Call
	trees  [2]*tree.Tree
	tops   [2]int
	halves [2]Span
}

// NewDoubleTree returns the trees for a call. They do not depend on its root.
func NewDoubleTree(c Call) DoubleTree {
	first := tree.InOrder(c.N)
	var second *tree.Tree
	if c.N%2 == 0 {
		second = first.Renamed(func(v int) int { return c.N - 1 - v }).Reversed()
	} else {
		second = first.Renamed(func(v int) int { return wrap(v-1, c.N) })
	}
	return DoubleTree{
		c, [2]*tree.Tree{first, second}, [2]int{first.Root(), second.Root()},
		[2]Span{c.All().Share(0, 2, c.Element), c.All().Share(1, 2, c.Element)},
	}
}

// Bcast has the root give each half to the top of its tree, from where it goes down. The root
// serves its own children at once, and nobody sends to it.
func (d DoubleTree) Bcast() {
	d.c.Strands(2, func(h int) {
		t, top, half, root := d.trees[h], d.tops[h], d.halves[h], d.c.Root
		d.c.Phase("bcast", 3, func(s *Step, r, i int) {
			switch {
			case i == 0 && r == root && r != top:
				s.Send(top, half)
				s.LeaveOpen(All, 0)
			case i == 0 && r == top && r != root:
				s.Recv(root, half)
			case i == 0 && (r == root || r == d.tops[1]):
				s.Pass() // UCC posts the hand-overs of both halves before anything else
			case i == 1 && r != root && r != top:
				s.Recv(t.Parent(r), half)
			case i == 2:
				for j := range t.Degree(r) {
					if child := t.Child(r, j); child != root {
						s.Send(child, half)
					}
				}
			}
		})
	})
}

// Reduce runs the trees upward, and their tops then send to the root.
func (d DoubleTree) Reduce() {
	d.c.Strands(2, func(h int) {
		t, top, half, root := d.trees[h], d.tops[h], d.halves[h], d.c.Root
		d.c.Phase("reduce", 3, func(s *Step, r, i int) {
			switch {
			case i == 0 && r == root && t.Degree(r) == 0:
				s.Pass() // UCC's root posts for the tops in the order of the trees
			case i == 0:
				for j := range t.Degree(r) {
					s.Combine(t.Child(r, j), half)
				}
			case i == 1 && r != top:
				s.Send(t.Parent(r), half)
			case i == 1 && r != root:
				s.Send(root, half)
			case i == 2 && r == root && r != top:
				s.Recv(top, half)
			}
		})
	})
}

// DoubleTreeAllreduce is a reduce to member 0 and a bcast from it.
func DoubleTreeAllreduce(c Call) {
	d := NewDoubleTree(c.Rooted(0))
	d.Reduce()
	d.Bcast()
}
