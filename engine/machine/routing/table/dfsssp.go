package table

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// MaxLayered is the limit on the routes of DFSSSP, each of which it may move through many lanes.
const MaxLayered = 1 << 23

// DFSSSP returns shortest paths that avoid the links which earlier routes have loaded, and then finds each a lane in which it closes
// no credit loop (Domke, Hoefler and Nagel, "Deadlock-free oblivious routing for arbitrary topologies", 2011).
// LASH chooses its paths for few lanes; this chooses them for an even load, and needs more.
// Like OpenSM under ibsim, it leaves out the switches that have no nodes, whose own traffic would cost a fat tree more lanes.
func DFSSSP(m *topology.Machine) (routing.Router, error) {
	if err := checkSize(m); err != nil {
		return nil, err
	}
	g, t := newGraph(m), newTable(m, "dfsssp")
	ends := g.roots()
	if m.MoreNICs != nil { // which may hang on any switch
		ends = g.working
	}
	if routes := len(ends) * len(t.nodesAt); routes > MaxLayered {
		return nil, fmt.Errorf("the machine has %d routes, over the limit of %d", routes, MaxLayered)
	}
	load := make([]int64, m.Links())
	for _, to := range ends {
		g.balance(t, to, load)
	}
	if err := breakLoops(g, t, ends); err != nil {
		return nil, err
	}
	if len(ends) < len(g.working) {
		return betweenNodes{t, t}, nil
	}
	return t, nil
}

// balance gives each target at a switch the shortest paths with the least load in all, and adds their pairs of nodes to that load.
func (g *graph) balance(t *Table, to topology.Switch, load []int64) {
	m := g.m
	cost, sources := make([]int64, g.switches()), make([]int32, g.switches())
	g.measure(to)
	for target := t.firstTarget[to]; target < t.firstTarget[to+1]; target++ {
		for _, s := range g.order[1:] {
			best := topology.Link(-1)
			for l := m.First[s]; l < m.First[s+1]; l++ {
				if next := m.To[l]; next != topology.NoSwitch && g.distance[next] < g.distance[s] && (best < 0 || load[l]+cost[next] < cost[s]) {
					best, cost[s] = l, load[l]+cost[next]
				}
			}
			t.setLink(target, s, best)
		}
		copy(sources, g.nodes)
		for _, s := range slices.Backward(g.order[1:]) {
			l := t.link(target, s)
			load[l] += int64(sources[s]) * int64(t.nodesAt[target])
			sources[m.To[l]] += sources[s]
		}
	}
}
