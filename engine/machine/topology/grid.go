package topology

import (
	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/units"
)

// Grid is the geometry of a torus or mesh. Switch x0 + k0*(x1 + k1*(...)) is at (x0, x1, ...);
// its port 2i leads up dimension i, and port 2i+1 down.
type Grid struct {
	Shape   []int
	Wrap    []bool
	Twisted bool // see Twists
}

// Points returns the number of switches in the grid.
func (g *Grid) Points() int { return whole.Product(g.Shape) }

// Coordinates appends the position of s to dst.
func (g *Grid) Coordinates(dst []int, s Switch) []int {
	rest := int(s)
	for _, k := range g.Shape {
		dst = append(dst, rest%k)
		rest /= k
	}
	return dst
}

// At returns the switch at a position.
func (g *Grid) At(coordinates []int) Switch {
	id := 0
	for i := len(g.Shape) - 1; i >= 0; i-- {
		id = id*g.Shape[i] + coordinates[i]
	}
	return Switch(id)
}

// GridCabling says how a grid, or any other regular machine, is wired.
type GridCabling struct {
	Bandwidth     units.Bandwidth // of one cable
	Redundant     []int           // cables per link, by dimension
	Ejection      int             // cables from a switch down to each node
	Concentration int             // nodes per switch
}

// NewGrid builds the machine with geometry g.
func NewGrid(name string, g *Grid, c GridCabling) *Machine {
	switches, ports := g.Points(), 2*len(g.Shape)
	m := &Machine{
		Name:  name,
		Grid:  g,
		First: make([]Link, switches+1),
		To:    make([]Switch, switches*ports),
		Class: make([]Class, switches*ports),
	}
	for s := range m.First {
		m.First[s] = Link(s * ports)
	}
	stride := 1
	for dim, k := range g.Shape {
		m.Cables = append(m.Cables, bundle(c.Bandwidth, c.Redundant[dim]))
		m.wireDimension(dim, stride)
		stride *= k
	}
	m.addHosts(switches, c.Concentration, bundle(c.Bandwidth, c.Ejection))
	return m
}

func bundle(one units.Bandwidth, width int) Cable {
	return Cable{Bandwidth: one * units.Bandwidth(width), Width: width}
}

// wireDimension connects neighbours along dim, whose ids are stride apart.
func (m *Machine) wireDimension(dim, stride int) {
	k := m.Grid.Shape[dim]
	wraps := m.Grid.Wrap[dim] && k > 1
	neighbour := func(s, step int, atEdge bool) Switch {
		switch {
		case !atEdge:
			return Switch(s + step)
		case wraps && m.Grid.Twists(dim):
			return m.Grid.Opposite(Switch(s - (k-1)*step))
		case wraps:
			return Switch(s - (k-1)*step)
		}
		return NoSwitch
	}
	for s := range m.Switches() {
		x, up := s/stride%k, int(m.First[s])+2*dim
		m.To[up], m.To[up+1] = neighbour(s, stride, x == k-1), neighbour(s, -stride, x == 0)
		m.Class[up], m.Class[up+1] = Class(dim), Class(dim)
	}
}
