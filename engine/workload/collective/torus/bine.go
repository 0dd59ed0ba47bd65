package torus

import (
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// centred renumbers the members by their coordinates relative to the root's.
func centred(c call, g *grid) call {
	if c.Root == 0 {
		return c
	}
	return c.Split(1, c.N, func(_, m int) (member int) {
		for d := range g.lines {
			member += g.strides[d] * wrap(g.coordinate(m, d)+g.coordinate(c.Root, d), g.lines[d].n)
		}
		return member
	})
}

// peer returns where r sends in step i of a part's bcast, and from where it could receive. A part
// takes the dimensions in its usual order, and the hops of each from the last to the first.
func (g *grid) peer(p, r, i int) (to, from int) {
	part := &g.parts[p]
	d := int(part.dims[i])
	l, x := &g.lines[d], g.coordinate(r, d)
	hop, _ := l.move(l.steps-1-int(part.progress[i*len(g.lines)+d]), 0)
	to, from = l.peers(x, part.way, hop)
	return r + (to-x)*g.strides[d], r + (from-x)*g.strides[d]
}

// arrivals returns, by member, the number of steps after which it has a part that starts at member 0.
func (g *grid) arrivals(p, n int) []uint8 {
	after, holders := make([]uint8, n), make([]int32, 1, n)
	for i := range g.steps {
		for _, r := range holders {
			if to, _ := g.peer(p, int(r), i); to != 0 && after[to] == 0 {
				after[to] = uint8(i + 1)
				holders = append(holders, int32(to))
			}
		}
	}
	return after
}

// BineTree returns the call with the root as member 0, and the binomial tree along Swing's
// peers, with the farthest child first.
func BineTree(c call) (schedule.Call, *tree.Tree) {
	g := Swing().OnePort().over(c, sides(c))
	after := g.arrivals(0, c.N)
	return centred(c, g), tree.Build(c.N, func(r int, add func(int)) {
		for i := int(after[r]); i < g.steps; i++ {
			if to, _ := g.peer(0, r, i); int(after[to]) == i+1 {
				add(to)
			}
		}
	})
}

// BineBcast sends each part down a tree of its own, one for each port.
func BineBcast(c call) { bineTrees(c, "bcast", false, (*step).Send, (*step).Recv) }

// BineReduce runs those trees backwards.
func BineReduce(c call) { bineTrees(c, "reduce", true, (*step).Combine, (*step).Send) }

func bineTrees(c call, name string, backwards bool, parent, child func(s *step, peer int, data span)) {
	g := Swing().over(c, sides(c))
	shares := g.shares(c)
	c = centred(c, g)
	c.Strands(len(shares), func(part int) {
		after := g.arrivals(part, c.N)
		c.Phase(name, g.steps, func(s *step, r, i int) {
			if backwards {
				i = g.steps - 1 - i
			}
			if int(after[r]) > i+1 {
				return
			}
			if to, from := g.peer(part, r, i); int(after[r]) == i+1 {
				child(s, from, shares[part])
			} else if int(after[to]) == i+1 {
				parent(s, to, shares[part])
			}
		})
	})
}
