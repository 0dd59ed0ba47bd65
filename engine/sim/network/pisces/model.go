package pisces

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/logp"
	"github.com/toruscope/toruscope/engine/units"
)

// Model describes PISCES.
func Model() network.Model {
	return network.Model{
		Name: network.Pisces, Title: "PISCES", SharesLinks: true, Packets: true,
		New:      func(s network.Setup) (network.Network, error) { return New(s) },
		Estimate: estimate, Limits: limits, Nearest: nearest,
	}
}

// The prices of a native run.
const (
	bytesPerPacket, bytesPerRouteHop = 190, 45 // of a packet in flight, and of each hop of a route in use
	perPacketHop, perColdPacketHop   = 48, 120 // nanoseconds
)

func estimate(d network.Demand, p *network.Price) {
	logp.Estimate(d, p)
	c, m, in := d.Config, d.Machine, d.Config.Node.NIC.Injection
	packets := 0.0
	if d.Bytes > d.Messages*float64(c.Node.NIC.NegligibleSize) {
		packets = max(d.Bytes/float64(in.MTU), d.Messages)
	}
	// Credits bound the packets in flight, and so do the messages in flight.
	buffers := float64(m.NICs()*in.Ports)*float64(in.Credits) + 2*float64(m.Links())*float64(c.Switch.Link.Credits)
	inFlight := min(packets*min(1, d.Open*d.Remote/max(d.Messages, 1)), buffers/float64(in.MTU))
	memory := float64(footprint(c, m, d.Router)) + bytesPerPacket*inFlight
	if packets > 0 {
		memory += bytesPerRouteHop * d.HopsPerOpen * min(d.Open, 2*d.Ranks) // a message that waits at its NIC has no route yet
	}
	hops := packets * (d.ByteHops + d.Remote)
	p.PacketHops += hops
	p.Warm += hops * perPacketHop
	p.Cold += hops * perColdPacketHop
	p.Memory += memory
	switch {
	case packets > 2*d.Messages:
		p.Advice = "set switch.name = flow, whose cost does not grow with the size of messages"
	case memory > p.Memory/2:
		p.Advice = "set switch.name = logp or flow, which keep less for each link"
	}
}

func nearest(c *config.Config, m *topology.Machine) (units.Time, units.Bandwidth) {
	if c.Defaults == config.Realistic {
		return logp.Nearest(c, m)
	}
	nic, link := &c.Node.NIC, &c.Switch.Link
	return nic.Injection.Latency + link.Latency + nic.EjectionLatency, min(nic.Injection.Bandwidth, link.Bandwidth, c.Switch.Crossbar.Bandwidth)
}

func limits(c *config.Config, carried network.Carried) network.Limits {
	in, own := c.Node.NIC.Injection, carried[network.Pisces]
	// Cut-through lets up to 2 bytes of each packet through for nothing.
	packets := float64(own.Payloads.Bytes/in.MTU) + float64(own.Payloads.Messages)
	l := network.Limits{
		EndLatency: in.Latency + c.Node.NIC.EjectionLatency, HopLatency: c.Switch.Link.Latency,
		Paid: max(0, 1-2*packets/float64(max(own.Payloads.Bytes, 1))),
	}
	if c.Switch.Arbitrator != config.NoContention {
		l.Links, l.Ejectors = true, in.Ports
	}
	if c.Switch.Crossbar.Arbitrator != config.NoContention {
		l.Crossbar = c.Switch.Crossbar.Bandwidth
	}
	if in.Arbitrator != config.NoContention {
		l.Out = in.Bandwidth * units.Bandwidth(in.Ports)
	}
	l.Out, l.In = network.Slower(l.Out, l.Crossbar), l.Crossbar
	if _, in := c.Node.NIC.Rates(); c.Defaults == config.Realistic && l.Links {
		l.In, l.Ejectors = network.Slower(l.In, in), 0
	}
	return logp.Loosen(l, own.Transfers, c, carried)
}
