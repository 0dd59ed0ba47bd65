package netmap

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/site/figure"
)

// layered reports whether a machine is like a tree, in that nearly all its links join different levels.
func layered(m *topology.Machine) bool {
	levels := m.Layout.Level
	if levels == nil {
		return false
	}
	crossing, all := 0, 0
	for s, level := range levels {
		for _, to := range m.To[m.First[s]:m.First[s+1]] {
			if to != topology.NoSwitch {
				if all++; levels[to] != level {
					crossing++
				}
			}
		}
	}
	return m.Name == topology.FatTree || 5*crossing > 4*all
}

// placeLayers gives each level a row, with the nodes, unless there are too many, in a row below.
func placeLayers(m *topology.Machine) *graph {
	rows := make([][]topology.Switch, max(0, slices.Max(m.Layout.Level))+1)
	for s, level := range m.Layout.Level {
		rows[max(0, level)] = append(rows[max(0, level)], topology.Switch(s))
	}
	g := &graph{machine: m, switches: make([]figure.Point, m.Switches()), spacing: 1, aspect: 0.5, stretchy: true}
	floor := 1.0
	if m.Nodes() <= maxGraphNodes {
		floor = 1 - 0.55/float64(len(rows))
	}
	spread := func(level int) {
		for i, s := range rows[level] {
			g.switches[s] = figure.Pt((float64(i)+0.5)/float64(len(rows[level])), floor*(1-float64(level)/float64(max(1, len(rows)-1))))
		}
		g.spacing = min(g.spacing, 1/float64(len(rows[level])))
	}
	for level := range rows {
		spread(level)
	}
	// A cabling file lists switches in any order. Moving each towards its neighbours untangles the rows.
	for sweep := 0; m.Name != topology.FatTree && sweep < 8; sweep++ {
		for level, row := range rows {
			g.sortByNeighbours(row)
			spread(level)
		}
	}
	if floor < 1 {
		g.hangNodes(1 / float64(len(rows[0])))
	}
	return g
}

func (g *graph) sortByNeighbours(row []topology.Switch) {
	m, pull := g.machine, make([]float64, len(g.switches))
	for _, s := range row {
		sum, count := g.switches[s].X*1e-6, 1e-6
		for _, to := range m.To[m.First[s]:m.First[s+1]] {
			if to != topology.NoSwitch {
				sum, count = sum+g.switches[to].X, count+1
			}
		}
		pull[s] = sum / count
	}
	stable.SortFunc(row, func(a, b topology.Switch) int { return cmp.Compare(pull[a], pull[b]) })
}

// hangNodes fans out the nodes of each switch over a width below it.
func (g *graph) hangNodes(width float64) {
	g.nodes = make([]figure.Point, g.machine.Nodes())
	for s, at := range g.switches {
		first, end := g.machine.NodesOf(topology.Switch(s))
		for n := first; n < end; n++ {
			g.nodes[n] = figure.Pt(at.X+0.9*width*((float64(n-first)+0.5)/float64(end-first)-0.5), 1)
		}
	}
}
