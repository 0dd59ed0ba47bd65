package lattice

import (
	"cmp"
	"slices"
)

// axis is a line or a ring. A ring of 4 is the same graph as two lines of 2, and is held as
// those until the answer is presented. That gives each lattice exactly one shape.
type axis struct {
	size int
	wrap bool
}

// mayWrap reports whether a ring of this size is an axis in its own right.
func mayWrap(size int) bool { return size == 3 || size > 4 }

// links returns the number in one line or ring.
func (a axis) links() int {
	if a.wrap {
		return a.size
	}
	return a.size - 1
}

// compareAxes puts long axes before short ones, and rings before lines.
func compareAxes(a, b axis) int { return cmp.Or(b.size-a.size, b.links()-a.links()) }

// shape is a lattice's axes, in the order of compareAxes.
type shape []axis

// compareShapes orders lattices that fit equally well: few dimensions first, and then the more cubic.
func compareShapes(a, b shape) int {
	return cmp.Or(len(a)-len(b), slices.CompareFunc(b, a, compareAxes))
}
