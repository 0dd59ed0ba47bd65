package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// NewDragonflyPlus routes up to a spine, over one link to the destination's group, and down.
// That order cannot deadlock in one lane. Packets are sprayed unless static is set.
// Every spine must reach every other group.
func NewDragonflyPlus(m *topology.Machine, p topology.DragonflyPlan, static bool) Router {
	r := &dragonflyPlus{m: m, size: p.GroupSize(), groups: p.Groups(), each: nodesEach(m), static: static}
	r.parallel = p.GlobalPorts / max(r.groups-1, 1)
	return (&walker{r, m, "dragonfly_plus_alltoall_minimal", 1}).router(!static)
}

type dragonflyPlus struct {
	m            *topology.Machine
	size, groups int // leaves in a group, and groups
	parallel     int // links from a spine to each other group
	each         int // nodes on a leaf
	static       bool
}

func (r *dragonflyPlus) way(at, to topology.Switch, _ Lane, turn int) (Hop, int) {
	group, target := int(r.m.Layout.Group[at]), int(r.m.Layout.Group[to])
	port, ways := int(to)%r.size, 1
	switch {
	case r.m.Layout.Level[at] == 0:
		port, ways = turn%r.size, r.size
	case group != target:
		if target > group {
			target-- // a spine has no ports to its own group
		}
		// Turns begin at the switch's number, but SST/macro's spines all begin with their first link.
		turn += r.parallel - int(at)%r.parallel
		port, ways = r.size+target*r.parallel+turn%r.parallel, r.parallel
	}
	return Hop{Link: r.m.First[at] + topology.Link(port)}, ways
}

// turn goes by the destination's leaf for SST/macro's static routes, and otherwise by its node, which spreads better.
func (r *dragonflyPlus) turn(at topology.Switch, t Trip) int {
	n := int(t.To)
	if !r.static {
		n = seat(t.To, t.Dst, r.each)
	}
	switch {
	case r.m.Layout.Level[at] == 0:
		return n
	case r.static:
		return int(at) + n
	}
	return n / r.size
}

func (r *dragonflyPlus) counter(at, to topology.Switch) (index, counters int) {
	if r.m.Layout.Level[at] == 0 {
		return 0, 1
	}
	return int(r.m.Layout.Group[to]), r.groups
}
