// Package torus holds the algorithms that are made for tori: multi-port bucket, Swing, Trivance and
// Bine trees. Each is a rule for one ring. The data is cut in parts that run that rule as strands,
// each in its own order of dimensions and its own direction, so that a node can use all its links.
package torus

import (
	"slices"

	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

type (
	call = schedule.Call
	step = schedule.Step
	span = schedule.Span
)

func wrap(i, n int) int { return schedule.Wrap(i, n) }

// Algorithm is a rule for a ring, and how it is spread over the dimensions.
type Algorithm struct {
	line    func(n int) line
	radix   int  // sides must be its powers for whole vectors to be swapped
	ways    int  // parts for each dimension; 0 leaves the data whole
	inTurns bool // a part moves on to the next dimension after every step, and not only when it is done
}

// Bucket runs rings, one dimension after another, in both directions of every dimension.
func Bucket() Algorithm { return Algorithm{line: ring, ways: 2} }

// Swing swaps with peers on alternate sides, which keeps them closer than those of recursive doubling.
func Swing() Algorithm { return Algorithm{line: swing, radix: 2, ways: 2, inTurns: true} }

// Trivance sends both ways at once, and so triples its reach in each step.
func Trivance() Algorithm { return Algorithm{line: trivance, radix: 3, ways: 1, inTurns: true} }

// OnePort leaves the data in one part.
func (a Algorithm) OnePort() Algorithm {
	a.ways = 0
	return a
}

// sides returns the torus that the members fill, without its sides of 1.
func sides(c call) []int {
	shape := slices.DeleteFunc(slices.Clone(c.Shape()), func(side int) bool { return side <= 1 })
	switch points := whole.Product(shape); {
	case points == c.N:
		return shape
	case points > 1 && c.N%points == 0:
		c.Note("The %d ranks at each point of the torus count as one more dimension; two_level can reduce them first.", c.N/points)
		return slices.Insert(shape, 0, c.N/points)
	default:
		c.Note("The %d ranks do not fill a torus, so they are taken as one ring.", c.N)
		return []int{c.N}
	}
}

// grid is an algorithm laid over a torus. Coordinate 0 runs fastest.
type grid struct {
	lines   []line
	strides []int
	parts   []part
	steps   int
}

// part is one share of the data, and its way through the dimensions.
type part struct {
	way      int
	dims     []uint8 // by step
	progress []int32 // by step and then by dimension: the steps taken there before
}

func (a Algorithm) over(c call, shape []int) *grid {
	g, stride := new(grid), 1
	for _, side := range shape {
		l := a.line(side)
		if a.radix == 2 && !l.mirrorOdd {
			c.Note("Ranks cannot pair off on a side of %d, so there they send 1, 2, 4, ... places on.", side)
		}
		g.lines = append(g.lines, l)
		g.strides = append(g.strides, stride)
		g.steps += l.steps
		stride *= side
	}
	for p := range max(a.ways*len(shape), 1) {
		part, taken := part{way: 1 - 2*(p/len(shape))}, make([]int32, len(shape))
		for d := p % len(shape); len(part.dims) < g.steps; {
			left := int(taken[d]) < g.lines[d].steps
			if left {
				part.dims = append(part.dims, uint8(d))
				part.progress = append(part.progress, taken...)
				taken[d]++
			}
			if a.inTurns || !left {
				d = (d + 1) % len(shape)
			}
		}
		g.parts = append(g.parts, part)
	}
	return g
}

func (g *grid) coordinate(r, d int) int {
	return int(uint32(r) / uint32(g.strides[d]) % uint32(g.lines[d].n))
}

// move is one of a member's messages in a step of a part's reduce-scatter, and the like one that reaches it.
type move struct {
	part     int
	dim      int
	progress []int32
	blocks   offsets // along dim
	to, from int
}

// moves yields member r's messages in step i of part p. All members post them in this order,
// so messages between the same two match.
func (g *grid) moves(p, r, i int, yield func(move)) {
	part := &g.parts[p]
	d := int(part.dims[i])
	l, x, progress := &g.lines[d], g.coordinate(r, d), part.progress[i*len(g.lines):][:len(g.lines)]
	for j := range l.moves {
		hop, blocks := l.move(int(progress[d]), j)
		to, from := l.peers(x, part.way, hop)
		yield(move{p, d, progress, blocks, r + (to-x)*g.strides[d], r + (from-x)*g.strides[d]})
	}
}
