// Package lattice recovers a mesh or torus from bare cabling: its dimensions, their sizes and wraps,
// and every switch's coordinates, even with links and switches missing.
//
// It begins as OpenSM does. Each switch is fingerprinted by the distances among its neighbours
// (local.go), the interior switches vote for a seed (vote.go), and the seed's axes are followed to
// their ends to give a shape (survey.go). It then goes further. The switches are placed in that shape,
// one cable at a time (board.go), and every other shape that might leave fewer parts missing is tried
// as well (candidates.go, search.go). So an answer always fits every cable, and damage that misleads
// the first steps costs only time.
package lattice

import (
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/support/whole"
)

// Lattice is a mesh or torus that holds every cable of a fabric.
type Lattice struct {
	Shape []int  // longest side first
	Wrap  []bool // a side of 2 never wraps

	Coordinates     [][]int  // by switch, from 0
	MissingLinks    [][2]int // pairs of switches that are side by side and have no cable
	MissingSwitches [][]int  // the coordinates of the empty places
	Working         Working
}

// Working shows how the analysis began.
type Working struct {
	Edge       []int  // the switches left out of the vote, since a neighbour has more links
	Seed       int    // the switch from which the lattice was grown
	Votes      int    // how many voters share the seed's fingerprint
	Polynomial string // that fingerprint
}

// Recover returns the lattice that fits a graph with the fewest links and switches missing,
// or nil if none fits with a believable number missing. The graph is given as each switch's
// neighbours; parallel cables and cables from a switch to itself may be among them.
func Recover(neighbours [][]int) *Lattice {
	g := newGraph(neighbours)
	if !g.mayBeLattice() {
		return nil
	}
	local, ok := g.examine()
	if !ok {
		return nil
	}
	poll := vote(g, local)
	best := newSearch(g, local, poll.seeds).run()
	if best == nil {
		return nil
	}
	l := present(best, neighbours)
	if !l.check(g) {
		return nil
	}
	l.Working = poll.working(best.seed)
	return l
}

// String describes the lattice, as in "8x8x8 torus", "ring of 12" or "8x5 mesh, wrapped in dimension 0".
func (l *Lattice) String() string {
	var sides, rings []string
	open := false
	for dim, size := range l.Shape {
		sides = append(sides, strconv.Itoa(size))
		if l.Wrap[dim] {
			rings = append(rings, strconv.Itoa(dim))
		}
		open = open || !l.Wrap[dim] && size > 2
	}
	shape := strings.Join(sides, "x")
	switch {
	case len(sides) == 1 && open:
		return "line of " + shape
	case len(sides) == 1:
		return "ring of " + shape
	case len(rings) == 0:
		return shape + " mesh"
	case !open:
		return shape + " torus"
	case len(rings) == 1:
		return shape + " mesh, wrapped in dimension " + rings[0]
	}
	return shape + " mesh, wrapped in dimensions " + strings.Join(rings, ", ")
}

// Links returns the links of an intact lattice, in which switch x0 + k0*(x1 + k1*(...)) is at (x0, x1, ...).
func Links(shape []int, wrap []bool) [][2]int {
	var links [][2]int
	cells, stride := whole.Product(shape), 1
	for dim, size := range shape {
		for cell := range cells {
			if cell/stride%size < size-1 {
				links = append(links, [2]int{cell, cell + stride})
			} else if wrap[dim] && size > 2 {
				links = append(links, [2]int{cell, cell - (size-1)*stride})
			}
		}
		stride *= size
	}
	return links
}
