package torus

import (
	"slices"

	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
)

// LatencyAllreduce swaps whole parts in every step, and so takes half the steps of Allreduce.
func (a Algorithm) LatencyAllreduce(c call) { a.trimmed(c, sides(c)) }

// trimmed folds each side down to a power of the radix, where no contribution arrives twice.
func (a Algorithm) trimmed(c call, shape []int) {
	stride := 1
	for d, side := range shape {
		if keep := pattern.FloorPower(side, a.radix); keep < side {
			f := fold{stride, side, keep}
			f.phase(c, "fold in", (*step).Send, (*step).Combine)
			smaller := slices.Clone(shape)
			smaller[d] = keep
			a.trimmed(c.Split(1, c.N/side*keep, func(_, m int) int { return m/(stride*keep)*stride*side + m%(stride*keep) }), smaller)
			f.phase(c, "fold out", (*step).Recv, (*step).Send)
			return
		}
		stride *= side
	}
	shape = slices.DeleteFunc(shape, func(side int) bool { return side == 1 })
	if len(shape) == 0 {
		return
	}
	g := a.over(c, shape)
	shares := g.shares(c)
	c.Strands(len(shares), func(part int) {
		c.Phase("exchange", g.steps, func(s *step, r, i int) {
			g.moves(part, r, i, func(m move) {
				s.Send(m.to, shares[part])
				s.Combine(m.from, shares[part])
			})
		})
	})
}

// shares returns each part's span of a vector.
func (g *grid) shares(c call) []span {
	shares := make([]span, len(g.parts))
	for p := range shares {
		shares[p] = c.All().Share(p, len(shares), c.Element)
	}
	return shares
}

// fold gives each coordinate from keep on a proxy among the nearest that stay.
type fold struct{ stride, side, keep int }

func (f fold) phase(c call, name string, extra, proxy func(s *step, peer int, data span)) {
	all, gap := c.All(), min(f.side-f.keep, f.keep)
	c.Phase(name, 1, func(s *step, r, _ int) {
		x := r / f.stride % f.side
		if x >= f.keep {
			extra(s, r-((x-f.keep)/gap+1)*gap*f.stride, all)
			return
		}
		for y := x + gap; f.keep <= y && y < f.side; y += gap {
			proxy(s, r+(y-x)*f.stride, all)
		}
	})
}
