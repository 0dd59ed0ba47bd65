package netmap

import (
	"math"
	"strconv"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/site/figure"
)

var centre = figure.Pt(0.5, 0.5)

// onCircle returns the i-th of n places around a point, clockwise from the top.
func onCircle(around figure.Point, radius float64, i, n int) figure.Point {
	return around.Add(figure.Polar(radius, 2*math.Pi*float64(i)/float64(n)-math.Pi/2))
}

// placeStar puts the nodes of a lone switch around it.
func placeStar(m *topology.Machine) *graph {
	g := &graph{machine: m, switches: []figure.Point{centre}, nodes: []figure.Point{}, spacing: 1, aspect: 1}
	for n := range m.Nodes() {
		g.nodes = append(g.nodes, onCircle(centre, 0.46, n, m.Nodes()))
		g.captions = append(g.captions, caption{onCircle(centre, 0.51, n, m.Nodes()), strconv.Itoa(n)})
	}
	return g
}

// placeCircle sets the switches on a circle.
func placeCircle(m *topology.Machine, hint string) *graph {
	n := m.Switches()
	g := &graph{machine: m, spacing: 2 / float64(n), aspect: 1, hint: hint}
	for s := range n {
		g.switches = append(g.switches, onCircle(centre, 0.46, s, n))
		g.captions = append(g.captions, caption{onCircle(centre, 0.52, s, n), strconv.Itoa(s)})
	}
	return g
}

// placeChain lays out a grid of one dimension: a ring as a circle, and a line or a long ring in rows.
func placeChain(m *topology.Machine, ring bool) *graph {
	n := m.Switches()
	if ring && n <= 64 {
		return placeCircle(m, "+"+AxisName(m, axesOf(m.Grid.Shape)[0].dim)+" runs clockwise")
	}
	columns := max(min(n, 12), int(math.Sqrt(2*float64(n))))
	rows := (n + columns - 1) / columns
	g := &graph{machine: m, spacing: 1 / float64(columns), aspect: float64(rows) / float64(columns), hint: "The chain starts at the top left"}
	for s := range n {
		column, row := s%columns, s/columns
		if row%2 == 1 {
			column = columns - 1 - column
		}
		g.switches = append(g.switches, figure.Pt((float64(column)+0.5)/float64(columns), (float64(row)+0.5)/float64(rows)))
	}
	if ring {
		g.bend = 0.04 // keeps the long way back off the rows
	}
	return g
}

// placeHypercube nests the dimensions, across and up by turns, so that every link is an arc along a row or a column.
func placeHypercube(m *topology.Machine) *graph {
	g := &graph{machine: m, switches: make([]figure.Point, m.Switches()), bend: 0.16, hint: "Dimensions run across and up by turns"}
	extent := [2]float64{} // of what is placed so far, across and up
	for i, a := range axesOf(m.Layout.Shape) {
		side := i % 2
		step := 1 + 1.35*extent[side]
		for s := range g.switches {
			offset := [2]float64{}
			offset[side] = step * float64(a.of(topology.Switch(s)))
			g.switches[s] = g.switches[s].Add(figure.Pt(offset[0], -offset[1]))
		}
		extent[side] += step * float64(a.size-1)
	}
	g.normalise(g.bend/3*max(extent[0], extent[1]), 1)
	g.aspect = max(g.aspect, 0.55)
	return g
}

// normalise moves places, whose nearest are a distance apart, into the unit square with a margin.
func (g *graph) normalise(margin, nearest float64) {
	low, high := g.switches[0], g.switches[0]
	for _, p := range g.switches {
		low, high = figure.Pt(min(low.X, p.X), min(low.Y, p.Y)), figure.Pt(max(high.X, p.X), max(high.Y, p.Y))
	}
	size := high.Sub(low).Add(figure.Pt(2*margin, 2*margin))
	for s, p := range g.switches {
		g.switches[s] = figure.Pt((p.X-low.X+margin)/size.X, (p.Y-low.Y+margin)/size.Y)
	}
	g.spacing, g.aspect = nearest/size.X, size.Y/size.X
}

// placeDragonfly makes each group a small circle, and sets the groups on a large one.
func placeDragonfly(m *topology.Machine) *graph {
	groups := m.Layout.Shape[len(m.Layout.Shape)-1]
	members := m.Switches() / groups
	// Neighbouring circles leave a gap of about a sixth of their size.
	small := 0.47 * 0.85 * math.Sin(math.Pi/float64(max(groups, 2)))
	small /= 1 + small/0.47
	g := &graph{machine: m, aspect: 1, spacing: min(0.06, 5*small/float64(members)), hubRadius: small, hint: "Each disc is a group"}
	for group := range groups {
		hub := onCircle(centre, 0.47-small, group, groups)
		g.hubs = append(g.hubs, hub)
		for i := range members { // each group is turned to face outwards
			g.switches = append(g.switches, onCircle(hub, 0.85*small, (2*i+1)*groups+2*members*group, 2*members*groups))
		}
		g.captions = append(g.captions, caption{onCircle(centre, 0.515, group, groups), strconv.Itoa(group)})
	}
	return g
}
