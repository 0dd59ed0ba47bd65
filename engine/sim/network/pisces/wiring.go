package pisces

import (
	"cmp"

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
		kinds[i].latency, kinds[i].packets, kinds[i].credit = cmp.Or(cable.Latency, c.Switch.Link.Latency), linkPacket, linkCredit
		n.buffers = append(n.buffers, kinds[i].buffer)
	}
	for s := range topology.Switch(m.Switches()) {
		for l := m.First[s]; l < m.First[s+1]; l++ {
			n.connect(int32(l), &kinds[m.Class[l]], n.siteOf(s), n.siteOf(m.To[l]), event.OnLink(int32(l)))
		}
	}

	injection := c.Node.NIC.Injection
	nic := newPortKind(injection.Arbitrator, injection.Bandwidth, injection.Credits)
	nic.latency, nic.packets, nic.credit = injection.Latency, injectionPacket, injectionCredit
	attach := func(port, upChannel, downChannel int32) {
		a := m.Attachment(topology.NIC(port / n.nicPorts))
		up, down := nic, kinds[a.Class]
		down.latency, down.packets, down.credit = c.Node.NIC.EjectionLatency, event.Arrival, ejectionCredit
		cable := down.PerByte
		if rate := c.Node.NIC.EjectionBandwidth; n.realistic && rate != 0 {
			down.PerByte = rate.PerByte()
		}
		if m.HasNICCables() {
			up.PerByte, down.PerByte = max(up.PerByte, cable), max(down.PerByte, cable)
		}
		if ports := c.Node.NIC.EjectionPorts; n.poolsEjection() {
			down.PerByte, down.buffer = max(down.PerByte/units.Time(ports), 1), int32(min(units.Bytes(down.buffer)*units.Bytes(ports), maxBuffer))
		}
		n.connect(n.firstInjection+port, &up, event.Site(a.Node), n.siteOf(a.Switch), event.OnEndpoint(upChannel))
		n.connect(n.firstEjection+port, &down, n.siteOf(a.Switch), event.Site(a.Node), event.OnEndpoint(downChannel))
	}
	for first, end := 0, 0; first < m.Nodes(); first = end {
		for end < m.Nodes() && m.Hosts[end].Switch == m.Hosts[first].Switch {
			end++
		}
		// As in SST/macro, a switch's channels are those up from all its NICs, then those down to them.
		before, upTo := int32(first)*n.nicPorts, int32(end)*n.nicPorts
		for port := before; port < upTo; port++ {
			attach(port, before+port, upTo+port)
		}
	}
	for port := n.nodes * n.nicPorts; port < int32(m.NICs())*n.nicPorts; port++ {
		attach(port, 2*port, 2*port+1)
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
