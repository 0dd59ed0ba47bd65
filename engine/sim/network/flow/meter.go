package flow

import (
	"math"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// meter reports the progress of flows to a network.Meter, one stretch of constant rate at a time.
type meter struct {
	*network.Meter
	flows []measured // by flow
}

// measured is what the meter keeps of a flow.
type measured struct {
	arcs       []topology.Arc
	unreported units.Bytes
}

// measure starts on flow i, which has its route.
func (n *Network) measure(i int32, f *flow, bytes units.Bytes) {
	if missing := int(i) + 1 - len(n.meter.flows); missing > 0 {
		n.meter.flows = pool.Extend(n.meter.flows, missing)
	}
	m := &n.meter.flows[i]
	m.arcs, m.unreported = m.arcs[:0], bytes
	if f.from == f.to {
		return
	}
	m.arcs = append(m.arcs, n.machine.Up(f.from), n.machine.Down(f.to))
	n.hops = n.router.Route(n.hops[:0], f.from, f.to)
	for _, hop := range n.hops {
		m.arcs = append(m.arcs, topology.Arc(hop.Link))
	}
}

// measureUpTo reports that flow i has, between the given time and now, come down to so many bytes.
func (n *Network) measureUpTo(i int32, f *flow, since units.Time, left float64) {
	m := &n.meter.flows[i]
	passed := min(m.unreported-units.Bytes(math.Ceil(left)), m.unreported)
	if passed <= 0 {
		return
	}
	m.unreported -= passed
	for _, arc := range m.arcs {
		n.spread(arc, int64(passed), func(arc topology.Arc, part int64) {
			n.meter.Pass(int32(f.id), arc, units.Bytes(part), since, n.now, false)
		})
	}
}

// measureLoss reports the time that a flow has lost to its bottleneck, if that is on an arc.
func (n *Network) measureLoss(f *flow, since units.Time, lost float64) {
	report := func(arc topology.Arc) {
		n.spread(arc, int64(lost+0.5), func(arc topology.Arc, part int64) { n.meter.Lose(int32(f.id), arc, units.Time(part), since, n.now) })
	}
	if int(f.bottleneck) < n.machine.Links() {
		report(topology.Arc(f.bottleneck))
	}
	// Under half duplex, a node's two ways are one resource.
	if node, ok := n.nodeOf(&n.injection, f.bottleneck); ok {
		report(n.machine.Up(node))
	}
	if node, ok := n.nodeOf(&n.ejection, f.bottleneck); ok {
		report(n.machine.Down(node))
	}
}

// nodeOf returns whose a resource is, if it is in a bank of nodes.
func (p *resourceMap) nodeOf(b *bank, resource int32) (topology.Node, bool) {
	node := resource - b.first
	return topology.Node(node), b.first != none && node >= 0 && int(node) < p.machine.Nodes()
}
