package table

import (
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// pattern is a family of shortest paths that are known to need few lanes. LASH lays these first,
// and searches only for the routes that the pattern lacks.
type pattern interface {
	// step returns the edge that s takes towards the switch last measured, or noEdge, and a lane that is
	// safe for the route. It is asked in order of distance, and t has the steps so far.
	step(t tree, s, to topology.Switch) (edge, int)
	// lanes returns how many lanes its routes take.
	lanes() int
}

const noEdge edge = -1

// dimensionOrder is the pattern of a grid.
//
// A ring of five or more cannot be served by one lane. But routes that all start, or all end, within
// one half of a ring never close it. Take two such dimensions a and b, with a routed first. While a route
// moves along a, its coordinate in b is still the source's; while it moves along b, its coordinate in a is
// already the destination's. So let the lane be the half of a circle in which the sum of those two angles
// falls: each ring of either dimension then sees, in one lane, the routes of one half. One bit of the lane
// serves two dimensions, where a dateline per dimension would take two.
type dimensionOrder struct {
	*graph
	dims   []int   // in routing order
	rings  []int   // those of dims that need a second lane
	places []int32 // by switch and dimension
	exits  []edge  // by switch, dimension and direction
}

func newDimensionOrder(g *graph, dims []int) *dimensionOrder {
	grid := g.m.Grid
	p := &dimensionOrder{graph: g, dims: dims}
	for _, dim := range dims {
		if grid.Wrap[dim] && grid.Shape[dim] > 4 {
			p.rings = append(p.rings, dim)
		}
	}
	var at []int
	for s := range topology.Switch(g.switches()) {
		at = grid.Coordinates(at[:0], s)
		for dim, x := range at {
			up := g.m.First[s] + topology.Link(2*dim)
			p.places = append(p.places, int32(x))
			p.exits = append(p.exits, g.edgeTo(s, g.m.Meant(up)), g.edgeTo(s, g.m.Meant(up+1)))
		}
	}
	return p
}

func (g *graph) edgeTo(s, to topology.Switch) edge {
	for e := g.first[s]; e < g.first[s+1]; e++ {
		if g.head[e] == to {
			return e
		}
	}
	return noEdge
}

func (p *dimensionOrder) lanes() int { return 1 << ((len(p.rings) + 1) / 2) }

func (p *dimensionOrder) step(t tree, s, to topology.Switch) (edge, int) {
	grid, n := p.m.Grid, len(p.dims)
	here, there := row(p.places, int(s), n), row(p.places, int(to), n)
	dim := 0
	for _, dim = range p.dims {
		if here[dim] != there[dim] {
			break
		}
	}
	x, k := here[dim], int32(grid.Shape[dim])
	away := there[dim] - x
	down := away < 0
	if twice := 2 * max(away, -away); grid.Wrap[dim] && twice == k {
		// Ties alternate, which evens the load, and leaves a ring of four without a cycle.
		down = x%2 == 1
	} else if grid.Wrap[dim] && twice > k {
		down = !down
	}
	exit := (int(s)*n + dim) * 2
	if down {
		exit++
	}
	e := p.exits[exit]
	if e == noEdge || !t.routed(p.head[e]) {
		return noEdge, 0
	}
	return e, p.lane(here, there)
}

func (p *dimensionOrder) lane(from, to []int32) int {
	shape, lane := p.m.Grid.Shape, 0
	for i := 0; i < len(p.rings); i += 2 {
		a := p.rings[i]
		angle, circle := int(to[a]), shape[a]
		if i+1 < len(p.rings) {
			b := p.rings[i+1]
			angle, circle = angle*shape[b]+int(from[b])*circle, circle*shape[b]
		}
		if angle >= circle {
			angle -= circle
		}
		if 2*angle >= circle {
			lane |= 1 << (i / 2)
		}
	}
	return lane
}

// climbing is the pattern of any graph: the shortest paths that obey the up/down rule, all in one lane.
type climbing struct {
	*graph
	depth    []int32
	descends []bool    // by switch: its route only descends
	taken    []float64 // by edge: destinations over bandwidth. Nil to keep to few turns instead of spreading out
}

func newClimbing(g *graph, root topology.Switch, spread bool) *climbing {
	p := &climbing{graph: g, depth: g.m.Distances(root), descends: make([]bool, g.switches())}
	if spread {
		p.taken = make([]float64, len(g.head))
	}
	return p
}

func (*climbing) lanes() int { return 1 }

func (p *climbing) step(t tree, s, to topology.Switch) (edge, int) {
	best, bestDescends := noEdge, false
	for e := p.first[s]; e < p.first[s+1]; e++ {
		next := p.head[e]
		if !p.closer(s, e) || !t.routed(next) {
			continue
		}
		descends := routing.Descends(p.depth, s, next)
		if descends && next != to && !p.descends[next] {
			continue
		}
		// A route that only descends is preferred, since any route may join it.
		if best == noEdge || descends && !bestDescends || descends == bestDescends && p.taken != nil && p.taken[e] < p.taken[best] {
			best, bestDescends = e, descends
		}
	}
	p.descends[s] = bestDescends
	if best != noEdge && p.taken != nil && p.nodes[to] > 0 {
		p.taken[best] += 1 / p.rate[best]
	}
	return best, 0
}
