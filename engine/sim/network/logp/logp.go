// Package logp is SST/macro's LogP network, in which a message's time follows from its size and its
// distance alone, and the NIC that goes with it.
package logp

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// Network has no queues, so messages may overtake each other.
type Network struct {
	outIn, perHop, perByte units.Time

	links routing.Tally
	// By node. recent holds the last route to a node below it and the last to one above. A ring or a pipeline
	// sends to the same ones again and again, and their routes are then walked only once more, at the end.
	injected, ejected []units.Bytes
	recent            [][2]Route
}

// Route is the way from a node to one that it has sent to.
type Route struct {
	to        topology.Node // counted from 1
	hops      int32
	untallied units.Bytes
}

// New returns the network of a machine.
func New(c config.LogPNetwork, m *topology.Machine, r routing.Router) *Network {
	return &Network{
		outIn: c.OutInLatency, perHop: c.HopLatency, perByte: c.Bandwidth.PerByte(),
		links: routing.NewTally(m, r), recent: make([][2]Route, m.Nodes()),
		injected: make([]units.Bytes, m.Nodes()), ejected: make([]units.Bytes, m.Nodes()),
	}
}

// Lookahead returns the least time in which a message crosses m.
func Lookahead(c config.LogPNetwork, m *topology.Machine) units.Time {
	for n := 1; n < m.Nodes(); n++ {
		if m.Hosts[n].Switch == m.Hosts[n-1].Switch {
			return c.OutInLatency
		}
	}
	return c.OutInLatency + c.HopLatency
}

// Recent returns where the route between two nodes is kept. Unless it Leads there, the caller has it Learn the way.
// These steps are apart so that all but the rare one inline.
func (n *Network) Recent(from, to topology.Node) *Route { return &n.recent[from][uint32(from-to)>>31] }

// Leads says whether r is the route to a node.
func (r *Route) Leads(to topology.Node) bool { return r.to == to+1 }

// Learn makes r the route between two nodes, for a message that is about to Cross.
func (n *Network) Learn(r *Route, from, to topology.Node, size units.Bytes) {
	if r.untallied != 0 {
		n.tally(from, r.to-1, r.untallied)
	}
	// The walk that finds the length also counts the message.
	r.to, r.hops, r.untallied = to+1, int32(n.tally(from, to, size)), -size
}

// Cross counts a message along a route, and returns how long it takes.
func (n *Network) Cross(r *Route, size units.Bytes) units.Time {
	r.untallied += size
	return n.outIn + units.Time(r.hops)*n.perHop + n.Carry(size)
}

// Carry returns the part of a message's time that follows from its size.
func (n *Network) Carry(size units.Bytes) units.Time { return units.Time(size) * n.perByte }

func (n *Network) tally(from, to topology.Node, size units.Bytes) (hops int) {
	n.injected[from] += size
	n.ejected[to] += size
	return n.links.Add(from, to, size)
}

// Report gives r the bytes that have crossed, and ends the run.
func (n *Network) Report(r *network.Loads) {
	for node := range n.recent {
		for _, route := range &n.recent[node] {
			if route.untallied != 0 {
				n.tally(topology.Node(node), route.to-1, route.untallied)
			}
		}
	}
	r.Injected.Bytes, r.Ejected.Bytes, r.Links.Bytes = n.injected, n.ejected, n.links.Totals()
}

// Split gives the causes of the time that a message takes over the given number of hops.
func (n *Network) Split(s *network.Split, hops int, size units.Bytes) {
	s.Give("switch.logp.out_in_latency", n.outIn)
	s.Give("switch.logp.hop_latency", units.Time(hops)*n.perHop)
	s.Give("switch.logp.bandwidth", n.Carry(size))
}
