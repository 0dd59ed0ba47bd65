package routing

import (
	"slices"

	"github.com/toruscope/toruscope/engine/topology"
)

// DimensionOrder routes an intact grid: dimension 0 first, the shorter way round, and up on a tie.
// A packet enters each dimension on lane 0 and takes lane 1 from the wrap-around link on.
// That dateline breaks the cycle of each ring, so the routing cannot deadlock.
type DimensionOrder struct {
	hosts []topology.Host
	axes  []axis
	// places holds the coordinates of every switch, because dividing them out per message is slow.
	places []int32
}

type axis struct {
	size, stride int32
	ring         int32 // size if the dimension wraps, else 0
	tieToZero    int32 // 1 if a tie whose end is coordinate 0 goes up like any other, 0 if it goes down
}

// NewDimensionOrder returns the routing of m, which must be a grid with all its links.
func NewDimensionOrder(m *topology.Machine) *DimensionOrder {
	dims := len(m.Grid.Shape)
	r := &DimensionOrder{hosts: m.Hosts, places: make([]int32, m.Switches()*dims)}
	stride := 1
	for dim, k := range m.Grid.Shape {
		a := axis{size: int32(k), stride: int32(stride), tieToZero: 1}
		if m.Grid.Wrap[dim] {
			a.ring = a.size
		}
		r.axes = append(r.axes, a)
		for s := range m.Switches() {
			r.places[s*dims+dim] = int32(s / stride % k)
		}
		stride *= k
	}
	return r
}

// Name implements Router.
func (*DimensionOrder) Name() string { return "torus_minimal" }

// Lanes implements Router. A mesh needs no dateline, and keeps its buffers whole.
func (r *DimensionOrder) Lanes() int {
	for _, a := range r.axes {
		if a.ring != 0 {
			return 2
		}
	}
	return 1
}

// way returns the signed number of hops from coordinate x to y.
func (a *axis) way(x, y int32) int32 {
	// By sign masks, since branches are slow in wasm: down round the ring, or up round it.
	d, tieGoesUp := y-x, min(y+a.tieToZero, 1)
	return d - a.ring&((a.size-2*d)>>31) + a.ring&((a.size+2*d-tieGoesUp)>>31)
}

func (r *DimensionOrder) place(n topology.Node) []int32 {
	at := int(r.hosts[n].Switch) * len(r.axes)
	return r.places[at : at+len(r.axes)]
}

// Distance implements Router.
func (r *DimensionOrder) Distance(from, to topology.Node) int {
	here, there := r.place(from), r.place(to)
	hops := int32(0)
	for dim := range r.axes {
		d := r.axes[dim].way(here[dim], there[dim])
		hops += max(d, -d)
	}
	return int(hops)
}

// Route implements Router.
func (r *DimensionOrder) Route(hops []Hop, from, to topology.Node) []Hop {
	dims := len(r.axes)
	at := int(r.hosts[from].Switch)
	here, there := r.places[at*dims:][:dims], r.places[int(r.hosts[to].Switch)*dims:][:dims]
	for dim, x := range here {
		if y := there[dim]; x != y {
			a := &r.axes[dim]
			hops = a.walk(hops, topology.Link((at*dims+dim)*2), topology.Link(2*dims), x, y)
			at += int((y - x) * a.stride)
		}
	}
	return hops
}

// walk appends the hops along a from coordinate x, whose link up is given, to y. A switch has so many ports.
func (a *axis) walk(hops []Hop, link, ports topology.Link, x, y int32) []Hop {
	left, step, toEdge := a.way(x, y), topology.Link(a.stride)*ports, a.size-1-x
	if left < 0 {
		left, step, toEdge, link = -left, -step, x, link+1
	}
	// The link at the edge wraps round, to a place one whole ring back from where it would lead.
	first, turn := len(hops), topology.Link(a.size)*step
	hops = slices.Grow(hops, int(left))[:first+int(left)]
	for i := range hops[first:] {
		beyond := topology.Link(toEdge-int32(i)) >> 31
		hops[first+i], link = Hop{link - turn&beyond, Lane(uint32(toEdge-1-int32(i)) >> 31)}, link+step
	}
	return hops
}
