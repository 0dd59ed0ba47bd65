// Package deadlock decides whether a routing has a credit loop. It sees only the routes that a router
// gives out, and none of the bookkeeping behind them.
//
// A channel is one lane of one link, and depends on each channel that some route uses next.
// A lossless network can deadlock if those dependencies have a cycle, and cannot otherwise (Dally and Seitz, 1987).
package deadlock

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// The limits of a check.
const (
	MaxRoutes = 1 << 27
	MaxTurns  = 1 << 30 // pairs of channels that meet at a switch
)

// Verdict is what a check found.
type Verdict struct {
	Lanes int // that the routes need: one more than the highest that they use
	// Cycle is a shortest credit loop, or nil: each hop waits for the next, and the last for the first.
	Cycle []routing.Hop
	// OnlyManagement means that every loop needs a route from or to a switch without nodes.
	OnlyManagement bool

	// Of the routes from each switch with nodes to each node, weighted by the nodes at the source:
	Pairs, Hops int64
	Busiest     int64 // pairs of nodes on one link
}

// PerSource is a router that may give different routes or lanes to the nodes of one switch.
type PerSource interface{ PerSource() bool }

// Check follows every route of r. It fails only if m is over a limit.
func Check(m *topology.Machine, r routing.Router) (*Verdict, error) {
	sources := sourcesOf(m, r)
	if routes := float64(len(sources)) * float64(m.Nodes()); routes > MaxRoutes {
		return nil, fmt.Errorf("the machine has %.0f routes, over the limit of %d for a check", routes, MaxRoutes)
	}
	g, err := newDependencies(m, r.Lanes())
	if err != nil {
		return nil, err
	}
	v := &Verdict{}
	v.followNodes(g, r, sources)
	if sprayer, ok := r.(routing.Sprayer); ok {
		followRotors(g, sprayer)
	}
	v.Cycle = g.shortestCycle()
	if all, ok := r.(routing.SwitchRouter); ok && followSwitches(g, all) && v.Cycle == nil {
		v.Cycle = g.shortestCycle()
		v.OnlyManagement = v.Cycle != nil
	}
	v.Lanes = int(g.highest) + 1
	return v, nil
}

// source is a node that stands for a number of nodes with the same routes.
type source struct {
	node  topology.Node
	count int64
}

func sourcesOf(m *topology.Machine, r routing.Router) []source {
	p, ok := r.(PerSource)
	each := ok && p.PerSource()
	var sources []source
	for n, h := range m.Hosts {
		if each || n == 0 || h.Switch != m.Hosts[n-1].Switch {
			sources = append(sources, source{node: topology.Node(n)})
		}
		sources[len(sources)-1].count++
	}
	return sources
}

func (v *Verdict) followNodes(g *dependencies, r routing.Router, sources []source) {
	nodes := int64(g.m.Nodes())
	load := make([]int64, g.m.Links())
	var route []routing.Hop
	for to := range topology.Node(nodes) {
		for _, from := range sources {
			route = r.Route(route[:0], from.node, to)
			g.addRoute(route)
			for _, h := range route {
				load[h.Link] += from.count
			}
		}
	}
	v.Pairs = nodes * (nodes - 1)
	for _, pairs := range load {
		v.Hops, v.Busiest = v.Hops+pairs, max(v.Busiest, pairs)
	}
}

// followSwitches adds the routes from and to switches without nodes, and reports whether there are any.
func followSwitches(g *dependencies, r routing.SwitchRouter) bool {
	working := g.m.Working()
	var bare []topology.Switch
	for _, s := range working {
		if first, end := g.m.NodesOf(s); first == end {
			bare = append(bare, s)
		}
	}
	var route []routing.Hop
	for _, a := range bare {
		for _, b := range working {
			route = r.Path(route[:0], a, b)
			g.addRoute(route)
			route = r.Path(route[:0], b, a)
			g.addRoute(route)
		}
	}
	return len(bare) > 0
}

// followRotors adds every way that a sprayed packet may take.
func followRotors(g *dependencies, r routing.Sprayer) {
	type state struct {
		at   topology.Switch
		lane routing.Lane
	}
	m, rotors := g.m, r.NewRotors()
	edge := m.Edge()
	for _, last := range edge {
		to, _ := m.NodesOf(last)
		known := map[state][]routing.Hop{}
		var ways func(s state) []routing.Hop
		ways = func(s state) []routing.Hop {
			if hops, seen := known[s]; seen || s.at == last {
				return hops
			}
			// A rotor has shown all its ways when the first comes round again.
			hops := []routing.Hop{rotors.Next(s.at, s.lane, to)}
			for h := rotors.Next(s.at, s.lane, to); h != hops[0]; h = rotors.Next(s.at, s.lane, to) {
				hops = append(hops, h)
			}
			known[s] = hops
			for _, h := range hops {
				for _, next := range ways(state{m.To[h.Link], h.Lane}) {
					g.addRoute([]routing.Hop{h, next})
				}
			}
			return hops
		}
		for _, s := range edge {
			ways(state{at: s})
		}
	}
}
