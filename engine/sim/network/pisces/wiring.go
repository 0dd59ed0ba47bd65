package pisces

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network/arbiter"
	"github.com/toruscope/toruscope/engine/units"
)

// portKind is what the ports of one kind of cable have in common.
type portKind struct {
	arbiter.Pace
	buffer          int32 // of each lane
	latency         units.Time
	packets, credit event.Kind
}

// wire sets up every port.
func (n *Network) wire(lanes int) {
	m, c := n.machine, n.config
	kinds := make([]portKind, len(m.Cables))
	for i, cable := range m.Cables {
		kinds[i] = newPortKind(c.Switch.Arbitrator, cable.Bandwidth, c.LaneCredits(float64(cable.Width), lanes))
		kinds[i].latency, kinds[i].packets, kinds[i].credit = c.Switch.Link.Latency, linkPacket, linkCredit
	}
	for s := range topology.Switch(m.Switches()) {
		for l := m.First[s]; l < m.First[s+1]; l++ {
			n.connect(int32(l), &kinds[m.Class[l]], n.siteOf(s), n.siteOf(m.To[l]), event.OnLink(int32(l)))
		}
	}

	injection := c.Node.NIC.Injection
	nic := newPortKind(injection.Arbitrator, injection.Bandwidth, injection.Credits)
	nic.latency, nic.packets, nic.credit = injection.Latency, injectionPacket, injectionCredit
	for first, end := 0, 0; first < m.Nodes(); first = end {
		s := m.Hosts[first].Switch
		for end < m.Nodes() && m.Hosts[end].Switch == s {
			end++
		}
		// A switch's channels are those up from all its NICs, then those down to them.
		before, upTo := int32(first)*n.rails, int32(end)*n.rails
		for i := before; i < upTo; i++ {
			node := event.Site(i / n.rails)
			up, down := nic, kinds[m.Hosts[node].Class]
			down.latency, down.packets, down.credit = c.Node.NIC.EjectionLatency, event.Arrival, ejectionCredit
			cable := down.PerByte
			if rate := c.Node.NIC.EjectionBandwidth; n.realistic && rate != 0 {
				down.PerByte = rate.PerByte()
			}
			if m.Name == topology.File { // a real cable is as slow one way as the other
				up.PerByte, down.PerByte = max(up.PerByte, cable), max(down.PerByte, cable)
			}
			n.connect(n.firstInjection+i, &up, node, n.siteOf(s), event.OnEndpoint(before+i))
			n.connect(n.firstEjection+i, &down, n.siteOf(s), node, event.OnEndpoint(upTo+i))
		}
	}
}

func newPortKind(rule config.Arbitrator, rate units.Bandwidth, buffer units.Bytes) portKind {
	return portKind{Pace: arbiter.NewPace(rule, rate.PerByte()), buffer: int32(min(buffer, maxBuffer))}
}

func (n *Network) connect(index int32, kind *portKind, site, to event.Site, channel event.Channel) {
	p := &n.ports[index]
	p.Pace, p.site, p.to, p.channel = kind.Pace, site, to, channel.For(kind.packets)
	var crossbar *arbiter.Resource
	if int32(site) >= n.nodes {
		crossbar = n.crossbarAt(site)
	}
	for id := index << n.laneShift; id < (index+1)<<n.laneShift; id++ {
		l := &n.lanes[id]
		l.port, l.crossbar = p, crossbar
		l.credit[crossbarSide].free, l.credit[linkSide].free, l.room = kind.buffer, kind.buffer, kind.buffer
		l.id, l.site, l.channel, l.latency = id, site, channel.For(kind.credit), kind.latency
	}
}
