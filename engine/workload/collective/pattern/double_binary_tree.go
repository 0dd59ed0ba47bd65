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

// Bcast has the root give each half to the top of its tree. A member forwards the first half before the second.
func (d DoubleTree) Bcast() {
	root := d.c.Root
	recv := func(s *Step, r, h int) {
		if r == d.tops[h] {
			s.Recv(root, d.halves[h])
		} else {
			s.Recv(d.trees[h].Parent(r), d.halves[h])
		}
	}
	forward := func(s *Step, r, h int) {
		for j := range d.trees[h].Degree(r) {
			if child := d.trees[h].Child(r, j); child != root {
				s.Send(child, d.halves[h])
			}
		}
	}
	d.c.Phase("bcast", 2, func(s *Step, r, i int) {
		// A wait cannot name a receive, so those who forward the first half ask for the second afterwards.
		switch relays := d.trees[0].Degree(r) > 0; {
		case r == root:
			for h, top := range d.tops {
				if top != root {
					s.Send(top, d.halves[h])
				}
			}
			forward(s, r, 0)
			forward(s, r, 1)
			s.Steps(1)
		case relays && i == 0:
			recv(s, r, 0)
		case relays:
			forward(s, r, 0)
			recv(s, r, 1)
		case i == 0 && r == d.tops[1]:
			recv(s, r, 1)
			recv(s, r, 0)
		case i == 0:
			recv(s, r, 0)
			recv(s, r, 1)
		default:
			forward(s, r, 1)
		}
	})
}

// Reduce runs the trees upward, and their tops then send to the root.
func (d DoubleTree) Reduce() {
	root := d.c.Root
	d.c.Phase("reduce", 3, func(s *Step, r, i int) {
		for h, t := range d.trees {
			children, half := t.Degree(r), d.halves[h]
			for j := 0; i == 0 && j < children; j++ {
				s.Combine(t.Child(r, j), half)
			}
			switch top := d.tops[h]; {
			case r != top && i == min(children, 1):
				s.Send(t.Parent(r), half)
			case i < 2 || top == root:
			case r == top:
				s.Send(root, half)
			case r == root:
				s.Recv(top, half)
			}
		}
		if i == 0 {
			s.LeaveOpen(All, 0)
		}
	})
}

// DoubleTreeAllreduce is a reduce to member 0 and a bcast from it.
func DoubleTreeAllreduce(c Call) {
	d := NewDoubleTree(c.Rooted(0))
	d.Reduce()
	d.Bcast()
}
