package routing

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// DimensionOrder routes an intact grid: dimension 0 first, the shorter way round, and on a tie as its Ties say.
// A packet enters each dimension on lane 0 and takes lane 1 from the wrap-around link on.
// That dateline breaks the cycle of each ring, so the routing cannot deadlock.
type DimensionOrder struct {
	axes    []axis
	spots   []spot  // by node
	placeOf []place // by switch
	// axisOf holds the axis of each bit of a place, so that a route goes straight to those along which it has to move.
	axisOf   [32]*axis
	ports    int // of a switch
	switches int

	ties       Ties
	lowestBits place // of every axis
}

// spot is where a node is. Its coordinates are kept because dividing them out per message is slow.
type spot struct {
	place place
	first topology.Link // of its switch
}

// place is a switch's coordinates, each in the bits that its axis needs. topology.MaxSwitches keeps them within 32.
type place uint32

type axis struct {
	size  int32
	wraps bool

	port, stride topology.Link // of the link up, within its switch; from one switch's links to those of the next on the axis
	bits         place
	shift        uint8
}

func (a *axis) of(p place) int32 { return int32(p & a.bits >> (a.shift & 31)) }

// NewDimensionOrder returns the routing of m, which must be a grid with all its links.
func NewDimensionOrder(m *topology.Machine) *DimensionOrder {
	r := &DimensionOrder{axes: make([]axis, len(m.Grid.Shape)), spots: make([]spot, m.Nodes()), switches: m.Switches()}
	r.ports = 2 * len(r.axes)
	stride, shift := r.ports, 0
	for dim, k := range m.Grid.Shape {
		width := bits.Len(uint(k - 1))
		a := &r.axes[dim]
		*a = axis{size: int32(k), wraps: m.Grid.Wrap[dim], port: topology.Link(2 * dim), stride: topology.Link(stride), bits: (1<<width - 1) << shift, shift: uint8(shift)}
		r.lowestBits |= a.bits & -a.bits
		for range width {
			r.axisOf[shift] = a
			shift++
		}
		stride *= k
	}
	r.placeOf = r.places()
	for node, h := range m.Hosts {
		r.spots[node] = spot{r.placeOf[h.Switch], topology.Link(int(h.Switch) * r.ports)}
	}
	return r
}

// places returns those of all switches.
func (r *DimensionOrder) places() []place {
	places := make([]place, 1, r.switches)
	for _, a := range r.axes {
		below := places
		for x := range place(a.size - 1) {
			for _, p := range below {
				places = append(places, p|(x+1)<<a.shift)
			}
		}
	}
	return places
}

// first returns the lowest axis along which two places that are not the same differ, given the bits in which they do.
func (r *DimensionOrder) first(differing place) *axis {
	return r.axisOf[bits.TrailingZeros32(uint32(differing))&31]
}

// Name implements Router.
func (*DimensionOrder) Name() string { return "torus_minimal" }

// Lanes implements Router. A mesh needs no dateline, and keeps its buffers whole.
func (r *DimensionOrder) Lanes() int {
	for _, a := range r.axes {
		if a.wraps {
			return 2
		}
	}
	return 1
}

// way returns the signed number of hops from coordinate x to y, the shorter way round.
// On a tie that is up, and the caller asks tieGoesDown.
func (a *axis) way(x, y int32) (hops int32, tie bool) {
	d := y - x
	switch {
	case !a.wraps:
		return d, false
	case 2*d > a.size:
		d -= a.size
	case 2*d <= -a.size:
		d += a.size
	}
	return d, 2*d == a.size
}

// tieGoesDown chooses the way to the opposite side of a ring.
func (r *DimensionOrder) tieGoesDown(a *axis, here, there place) bool {
	if r.ties != TiesSplit {
		return r.ties == TiesSimGrid && a.of(there) == 0
	}
	// Neighbours on the ring go opposite ways. That alone is uneven where half of the ring is an odd number of links,
	// so the way also turns with each odd distance along another axis.
	parities := (here&a.bits | (here^there)&^a.bits) & r.lowestBits
	return bits.OnesCount32(uint32(parities))%2 == 1
}

// Distance implements Router.
func (r *DimensionOrder) Distance(from, to topology.Node) int {
	here, there := r.spots[from].place, r.spots[to].place
	hops := int32(0)
	for dim := range r.axes {
		a := &r.axes[dim]
		d, _ := a.way(a.of(here), a.of(there))
		hops += max(d, -d)
	}
	return int(hops)
}

// Route implements Router.
func (r *DimensionOrder) Route(hops []Hop, from, to topology.Node) []Hop {
	at, here, there := r.spots[from].first, r.spots[from].place, r.spots[to].place
	for differing := here ^ there; differing != 0; {
		a := r.first(differing)
		x, y := a.of(here), a.of(there)
		left, tie := a.way(x, y)
		if tie && r.tieGoesDown(a, here, there) {
			left = -left
		}
		link, step, toEdge := at+a.port, a.stride, a.size-1-x
		if left < 0 {
			link, left, step, toEdge = link+1, -left, -step, x
		}
		lane := Lane(0)
		for ; left > 0; left, toEdge, link = left-1, toEdge-1, link+step {
			if toEdge == 0 { // this link wraps round, so the next lies one whole ring back
				lane = 1
				hops = append(hops, Hop{link, lane})
				link -= topology.Link(a.size) * step
				continue
			}
			hops = append(hops, Hop{link, lane})
		}
		at, differing = at+topology.Link(y-x)*a.stride, differing&^a.bits
	}
	return hops
}
