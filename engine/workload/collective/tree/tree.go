// Package tree builds the trees along which rooted collectives run.
package tree

import "slices"

// None is the parent of a root.
const None = -1

// Tree is a tree, or several, over members numbered from 0. Children are in the order in which
// they are served. It is a table, so that any shape answers in constant time.
type Tree struct {
	parent   []int32
	first    []int32 // into children, by member, and then the end
	children []int32
	widest   int
}

// Shape makes a tree over n members with member 0 at its root.
type Shape func(n int) *Tree

// Build returns the tree in which children(v, add) calls add for each child of v.
func Build(n int, children func(v int, add func(child int))) *Tree {
	t := &Tree{parent: make([]int32, n), first: make([]int32, n+1), children: make([]int32, 0, n)}
	for v := range t.parent {
		t.parent[v] = None
	}
	var v int
	add := func(child int) {
		if 0 <= child && child < n {
			t.parent[child] = int32(v)
			t.children = append(t.children, int32(child))
		}
	}
	for v = range n {
		children(v, add)
		t.first[v+1] = int32(len(t.children))
		t.widest = max(t.widest, t.Degree(v))
	}
	return t
}

// Parent returns v's parent, or None.
func (t *Tree) Parent(v int) int { return int(t.parent[v]) }

// Degree returns the number of v's children.
func (t *Tree) Degree(v int) int { return int(t.first[v+1] - t.first[v]) }

// Child returns the i-th child of v.
func (t *Tree) Child(v, i int) int { return int(t.children[int(t.first[v])+i]) }

// Widest returns the largest degree.
func (t *Tree) Widest() int { return t.widest }

// Root returns the first member that has no parent.
func (t *Tree) Root() int { return slices.Index(t.parent, None) }

// Reversed returns the tree with each member's children in the opposite order.
func (t *Tree) Reversed() *Tree {
	r := *t
	r.children = slices.Clone(t.children)
	for v := range t.parent {
		slices.Reverse(r.children[t.first[v]:t.first[v+1]])
	}
	return &r
}

// Renamed returns the tree in which member v is what member was(v) is in t.
func (t *Tree) Renamed(was func(v int) int) *Tree {
	now := make([]int32, len(t.parent))
	for v := range now {
		now[was(v)] = int32(v)
	}
	return Build(len(now), func(v int, add func(int)) {
		for i := range t.Degree(was(v)) {
			add(int(now[t.Child(was(v), i)]))
		}
	})
}

// Ranges lists the members so that each subtree is one run, which starts with its top.
type Ranges struct {
	Order       []int32 // the members
	First, Size []int32 // of each member's run
}

// Ranges lays out the subtrees of a single tree.
func (t *Tree) Ranges() Ranges {
	n := len(t.parent)
	r := Ranges{make([]int32, 0, n), make([]int32, n), make([]int32, n)}
	for stack := []int32{int32(t.Root())}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], t.children[t.first[v]:t.first[v+1]]...)
		r.First[v] = int32(len(r.Order))
		r.Order = append(r.Order, v)
	}
	for _, v := range slices.Backward(r.Order) {
		r.Size[v]++
		if t.parent[v] != None {
			r.Size[t.parent[v]] += r.Size[v]
		}
	}
	return r
}
