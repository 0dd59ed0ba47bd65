package routing

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// NewTwisted routes a twisted torus by a shortest way, dimension 0 first. A route crosses at most one
// wrap-around link in each dimension, so the datelines of DimensionOrder keep it free of deadlock.
//
// The torus looks the same from every switch, so the routes from switch 0 serve for all.
// Where several are equally short, the one is kept that best evens the load of the directions.
func NewTwisted(m *topology.Machine) Router {
	g := m.Grid
	r := &twisted{m: m, moves: make([][]int, g.Points()), shortest: slices.Min(g.Shape)}
	load := make([]int, 2*len(g.Shape)) // by port
	for _, tied := range []bool{false, true} {
		for to := range topology.Switch(g.Points()) {
			if r.moves[to] != nil {
				continue
			}
			if ways := r.shortestWays(g.Coordinates(nil, to)); tied || len(ways) == 1 {
				r.moves[to] = slices.MinFunc(ways, func(a, b []int) int { return strain(load, a) - strain(load, b) })
				for dim, move := range r.moves[to] {
					port, hops := heading(dim, move)
					load[port] += hops
				}
			}
		}
	}
	return gridRouter{NewDetour(m, r, !m.Damage.Intact())}
}

type twisted struct {
	m        *topology.Machine
	shortest int     // side
	moves    [][]int // by destination, from switch 0: the signed number of hops along each dimension
}

// heading returns the port and the number of hops of a move along a dimension.
func heading(dim, move int) (port, hops int) {
	if move < 0 {
		return 2*dim + 1, -move
	}
	return 2 * dim, move
}

// strain returns how much a way would add to the sum of the squares of the loads.
func strain(load, way []int) int {
	added := 0
	for dim, move := range way {
		port, hops := heading(dim, move)
		added += hops * (2*load[port] + hops)
	}
	return added
}

// shortestWays returns the moves of every shortest route from switch 0 to a position.
func (r *twisted) shortestWays(to []int) (ways [][]int) {
	shape, way, least := r.m.Grid.Shape, make([]int, len(to)), r.m.Switches()
	var extend func(dim, length, wraps, halfTurn int)
	// A way that wraps round an odd number of short sides makes a half turn round the long ones.
	extend = func(dim, length, wraps, halfTurn int) {
		switch {
		case length > least || dim == len(to) && wraps%2 != halfTurn:
			return
		case dim == len(to):
			if length < least {
				ways, least = nil, length
			}
			ways = append(ways, slices.Clone(way))
			return
		}
		k := shape[dim]
		for rounds := -1; rounds <= 1; rounds++ {
			move, wrapped := to[dim]+rounds*k, rounds*rounds
			if k > r.shortest {
				move, wrapped = move+halfTurn*k/2, 0
			}
			if _, hops := heading(dim, move); hops <= k {
				way[dim] = move
				extend(dim+1, length+hops, wraps+wrapped, halfTurn)
			}
		}
	}
	extend(0, 0, 0, 0)
	extend(0, 0, 0, 1)
	return ways
}

// offset returns the switch that lies from switch 0 as one switch does from another.
func (r *twisted) offset(from, to topology.Switch) topology.Switch {
	var room [2][8]int
	g := r.m.Grid
	here, apart := g.Coordinates(room[0][:0], from), g.Coordinates(room[1][:0], to)
	halfTurn := false
	for dim, k := range g.Shape {
		halfTurn = halfTurn != (k == r.shortest && apart[dim] < here[dim])
		apart[dim] = (apart[dim] - here[dim] + k) % k
	}
	if halfTurn {
		return g.Opposite(g.At(apart))
	}
	return g.At(apart)
}

// Name implements Course.
func (*twisted) Name() string { return "torus_minimal" }

// Lanes implements Course.
func (*twisted) Lanes() int { return 2 }

// Follow implements Course.
func (r *twisted) Follow(hops []Hop, t Trip) ([]Hop, bool) {
	start, at, stride := len(hops), t.From, 1
	for dim, move := range r.moves[r.offset(t.From, t.To)] {
		k, lane := r.m.Grid.Shape[dim], Lane(0)
		port, count := heading(dim, move)
		edge := (k - 1) * (1 - port%2)
		for range count {
			if int(at)/stride%k == edge {
				lane = 1
			}
			l := r.m.First[at] + topology.Link(port)
			hops, at = append(hops, Hop{l, lane}), r.m.Meant(l)
		}
		stride *= k
	}
	return hops, Works(r.m, hops[start:])
}
