package routing

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// Forwarder gives a route one hop at a time, so that whoever follows all the routes to a node need not follow their
// common ends again and again. Two trips of one class that meet on a lane of a link, bound for one node, go on alike.
type Forwarder interface {
	// Forward returns the hop that a trip takes out of a switch on its way.
	Forward(t Trip, at topology.Switch) Hop
	// Class returns 0 or 1.
	Class(t Trip) int
}

// ForwarderOf returns r as a Forwarder, or nil if it is none.
func ForwarderOf(r Router) Forwarder {
	r = source(r)
	if wrapped, ok := r.(interface{ unbroken() Course }); ok {
		f, _ := wrapped.unbroken().(Forwarder)
		return f
	}
	f, _ := r.(Forwarder)
	return f
}

// unbroken returns the Course, if no route leaves it.
func (d *Detour) unbroken() Course {
	if d.Detours() {
		return nil
	}
	return d.Course
}

// Forward implements Forwarder.
func (r *DimensionOrder) Forward(t Trip, at topology.Switch) Hop {
	source, here, there := r.placeOf[t.From], r.placeOf[at], r.placeOf[t.To]
	a := r.first(here ^ there)
	x, start := a.of(here), a.of(source)
	hop, crossed := Hop{Link: topology.Link(int(at)*r.ports) + a.port}, x < start || x == a.size-1
	if way, tie := a.way(a.of(source), a.of(there)); way < 0 || tie && r.tieGoesDown(a, source, there) {
		hop.Link, crossed = hop.Link+1, x > start || x == 0
	}
	if crossed {
		hop.Lane = 1
	}
	return hop
}

// Class implements Forwarder. Split ties depend on the distances already covered, and so on whether all together are odd.
func (r *DimensionOrder) Class(t Trip) int {
	if r.ties != TiesSplit {
		return 0
	}
	return bits.OnesCount32(uint32((r.placeOf[t.From]^r.placeOf[t.To])&r.lowestBits)) % 2
}

// Forward implements Forwarder.
func (c *gridCourse) Forward(t Trip, at topology.Switch) Hop {
	hop := c.DimensionOrder.Forward(t, at)
	hop.Link = c.cable(hop.Link, t)
	return hop
}
