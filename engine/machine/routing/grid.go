package routing

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// Ties names the way that a route takes when both ways round a ring are equally long.
type Ties string

// The rules for ties.
const (
	TiesSplit   Ties = "split"   // half of the routes go each way
	TiesUp      Ties = "up"      // SST/macro's
	TiesSimGrid Ties = "simgrid" // up, except that a route to coordinate 0 goes down
)

// NewGrid returns dimension order with datelines for any grid: built or recovered from cabling, whole or damaged.
func NewGrid(m *topology.Machine, ties Ties) Router {
	if m.Grid.Twisted {
		return NewTwisted(m)
	}
	if m.Damage.Intact() && m.Labels == nil {
		return newTiedOrder(m, ties)
	}
	c := newGridCourse(m, ties)
	return gridRouter{NewDetour(m, c, !c.whole())}
}

func newTiedOrder(m *topology.Machine, ties Ties) *DimensionOrder {
	r := NewDimensionOrder(m)
	r.ties = ties
	return r
}

// gridRouter adds the routes of switches without nodes, which dimension order has as well.
type gridRouter struct{ *Detour }

// Path implements SwitchRouter.
func (r gridRouter) Path(hops []Hop, from, to topology.Switch) []Hop {
	return r.travel(hops, Trip{From: from, To: to})
}

// gridCourse routes on the ideal grid, and then finds the machine's own cable for each hop.
type gridCourse struct {
	*DimensionOrder // of the ideal grid, where node s is on switch s
	m               *topology.Machine
	ports           topology.Link
	// bundles holds the working cables of each direction that has parallel ones, by its first link.
	bundles map[topology.Link][]topology.Link
}

func newGridCourse(m *topology.Machine, ties Ties) *gridCourse {
	ideal := &topology.Machine{Grid: m.Grid, First: m.First, Hosts: make([]topology.Host, m.Switches())}
	c := &gridCourse{m: m, ports: topology.Link(2 * len(m.Grid.Shape)), bundles: map[topology.Link][]topology.Link{}}
	for s := range topology.Switch(m.Switches()) {
		ideal.Hosts[s].Switch = s
		for l := m.First[s] + c.ports; l < m.First[s+1]; l++ {
			cables := m.Between(s, m.Meant(l))
			first := cables[0]
			c.bundles[first] = slices.DeleteFunc(cables, func(l topology.Link) bool { return m.To[l] == topology.NoSwitch })
		}
	}
	c.DimensionOrder = newTiedOrder(ideal, ties)
	return c
}

// whole reports whether every direction still has a cable.
func (c *gridCourse) whole() bool {
	return !slices.ContainsFunc(c.m.Damage.Links, func(g topology.Gap) bool {
		return g.Link-c.m.First[c.m.From(g.Link)] < c.ports && len(c.bundles[g.Link]) == 0
	})
}

// Follow implements Course.
func (c *gridCourse) Follow(hops []Hop, t Trip) ([]Hop, bool) {
	start := len(hops)
	hops = c.Route(hops, topology.Node(t.From), topology.Node(t.To))
	for i := start; i < len(hops); i++ {
		if hops[i].Link = c.cable(hops[i].Link, t); c.m.To[hops[i].Link] == topology.NoSwitch {
			return hops, false
		}
	}
	return hops, true
}

// cable returns the machine's own link for one of the ideal grid.
func (c *gridCourse) cable(l topology.Link, t Trip) topology.Link {
	if len(c.bundles) == 0 {
		return l
	}
	l = c.m.First[l/c.ports] + l%c.ports
	if cables := c.bundles[l]; len(cables) > 0 {
		return cables[c.turn(t)%len(cables)]
	}
	return l
}

// turn lets destinations take turns on parallel cables. The switch's number alone would not do:
// those behind one link share their low coordinates, and so their remainder.
func (c *gridCourse) turn(t Trip) int {
	first, _ := c.m.NodesOf(t.To)
	turn := max(0, int(t.Dst-first))
	for dim := range c.axes {
		turn += int(c.axes[dim].of(c.spots[t.To].place))
	}
	return turn
}
