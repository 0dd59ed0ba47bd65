package lattice

import (
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/support/whole"
)

// side is a dimension of the answer: one axis of the fit, or two of size 2 that make a ring of 4.
type side struct {
	axis
	first, second int // the fit's dimensions
}

// present turns a fit into the lattice that a person would name.
func present(f *fit, neighbours [][]int) *Lattice {
	sides := sidesOf(f, neighbours)
	l := &Lattice{Coordinates: f.coordinates}
	for _, s := range sides {
		l.Shape = append(l.Shape, s.size)
		l.Wrap = append(l.Wrap, s.wrap)
	}
	var old []int
	for v, at := range l.Coordinates {
		old = append(old[:0], at...)
		for dim, s := range sides {
			at[dim] = old[s.first]
			if s.second != s.first {
				at[dim] = 2*old[s.second] + (old[s.first] ^ old[s.second]) // round the square: 00, 10, 11, 01
			}
		}
		l.Coordinates[v] = at[:len(sides):len(sides)]
	}
	return l
}

func sidesOf(f *fit, neighbours [][]int) []side {
	var sides []side
	var twos []int
	for dim, a := range f.shape {
		if a.size == 2 {
			twos = append(twos, dim)
		} else {
			sides = append(sides, side{a, dim, dim})
		}
	}
	if f.shape.readsAsTorus() && len(twos) > 1 {
		// The two halves of a real ring have as many parallel cables as each other.
		cables := f.cablesAlong(neighbours)
		stable.SortFunc(twos, func(a, b int) int { return cables[a] - cables[b] })
		for ; len(twos) > 1; twos = twos[2:] {
			sides = append(sides, side{axis{4, true}, twos[0], twos[1]})
		}
	}
	for _, dim := range twos {
		sides = append(sides, side{f.shape[dim], dim, dim})
	}
	stable.SortFunc(sides, func(a, b side) int { return compareAxes(a.axis, b.axis) })
	return sides
}

// readsAsTorus reports whether 2x2 is more natural as a ring of 4: it is beside
// other rings, and where all sides are 2, except in the plain cube.
func (s shape) readsAsTorus() bool {
	return slices.ContainsFunc(s, func(a axis) bool { return a.wrap }) || s[0].size == 2 && len(s) != 3
}

// cablesAlong counts the cable ends in each dimension, parallel ones included.
func (f *fit) cablesAlong(neighbours [][]int) []int {
	cables := make([]int, len(f.shape))
	for v, list := range neighbours {
		for _, w := range list {
			for dim, x := range f.coordinates[v] {
				if x != f.coordinates[w][dim] {
					cables[dim]++
				}
			}
		}
	}
	return cables
}

// check holds the answer against the fabric, trusting nothing of how it was found: each switch must have
// a place to itself, and each cable must join two places side by side. It fills in what is missing.
func (l *Lattice) check(g *graph) bool {
	const empty = -1
	occupant := slices.Repeat([]int{empty}, whole.Product(l.Shape))
	for v, at := range l.Coordinates {
		cell := 0
		for dim, x := range slices.Backward(at) {
			cell = cell*l.Shape[dim] + x
		}
		if occupant[cell] != empty {
			return false
		}
		occupant[cell] = v
	}
	cabled := 0
	for _, link := range Links(l.Shape, l.Wrap) {
		switch v, w := occupant[link[0]], occupant[link[1]]; {
		case v == empty || w == empty:
		case g.linked(v, w):
			cabled++
		default:
			l.MissingLinks = append(l.MissingLinks, [2]int{v, w})
		}
	}
	for cell, v := range occupant {
		if v == empty {
			l.MissingSwitches = append(l.MissingSwitches, l.place(cell))
		}
	}
	return cabled == g.links
}

// place returns the coordinates of a cell, numbered as in Links.
func (l *Lattice) place(cell int) []int {
	at := make([]int, len(l.Shape))
	for dim, size := range l.Shape {
		at[dim], cell = cell%size, cell/size
	}
	return at
}
