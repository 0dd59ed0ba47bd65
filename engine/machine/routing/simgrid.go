package routing

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// AsSimGrid returns r with the two departures that SimGrid 3.32 makes from its own rules, on fat trees and on dragonflies.
// A route's links then need not join up, so only flows can follow it. Any other router comes back as it is.
func AsSimGrid(r Router) Router {
	w, plain := r.(*walker)
	if !plain || !w.m.Damage.Intact() {
		return r
	}
	switch w.rule.(type) {
	case *tieredTree:
		return amended{w, w.resumeSearch}
	case *dragonfly:
		if len(w.m.Layout.Shape) == 3 {
			return amended{w, w.forgetChassis}
		}
	}
	return r
}

// amended is a Router whose routes are changed once they are made.
type amended struct {
	Router
	amend func(route []Hop, from, to topology.Switch) []Hop
}

func (a amended) Route(hops []Hop, from, to topology.Node) []Hop {
	start, m := len(hops), a.Router.(*walker).m
	hops = a.Router.Route(hops, from, to)
	return append(hops[:start], a.amend(hops[start:], m.Hosts[from].Switch, m.Hosts[to].Switch)...)
}

func (a amended) Distance(from, to topology.Node) int { return len(a.Route(nil, from, to)) }

// resumeSearch follows SimGrid down a fat tree. It looks through a switch's downward ports for one to the right child,
// and at the next switch goes on from the same port number. So it may find another of the parallel cables.
func (w *walker) resumeSearch(route []Hop, at, _ topology.Switch) []Hop {
	m, tiers, last := w.m, w.rule.(*tieredTree).tiers, -1
	for i, hop := range route {
		next := m.To[hop.Link]
		if height := m.Layout.Level[at]; m.Layout.Level[next] < height {
			t := tiers[height-1]
			first := m.First[at+1] - topology.Link(t.Down*t.Parallel)
			port := int(hop.Link - first)
			for later := port % t.Down; last >= 0 && later < t.Down*t.Parallel; later += t.Down {
				if later > last {
					port = later
					break
				}
			}
			route[i].Link, last = first+topology.Link(port), port
		}
		at = next
	}
	return route
}

// forgetChassis follows SimGrid inside a dragonfly's group. After a hop within a chassis, it goes on as if that were the group's first.
func (w *walker) forgetChassis(route []Hop, from, to topology.Switch) []Hop {
	routers, chassis := topology.Switch(w.m.Layout.Shape[0]), topology.Switch(w.m.Layout.Shape[1])
	size := routers * chassis
	if from/size != to/size || from%routers == to%routers || from%size < routers {
		return route
	}
	if route = route[:1]; to%size >= routers {
		at := to - to%size + to%routers
		port := slices.Index(w.m.To[w.m.First[at]:w.m.First[at+1]], to)
		route = append(route, Hop{Link: w.m.First[at] + topology.Link(port)})
	}
	return route
}
