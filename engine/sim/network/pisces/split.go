package pisces

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/packet"
	"github.com/toruscope/toruscope/engine/units"
)

// Split implements network.Network.
func (n *Network) Split(parts *network.Split, t *network.Transfer, stage network.Stage) network.Name {
	if stage == network.Bypassed {
		return n.Wire.Split(parts, t)
	}
	s := n.StartSplit(parts, t, stage)
	size := min(s.Size, units.Bytes(n.MTU))
	var stored units.Time // for which store-and-forward holds a packet
	for _, port := range s.Ports {
		out := &n.ports[port]
		if port < n.FirstInjection {
			crossbar := n.crossbarAt(out.site)
			s.Meet("switch.xbar.bandwidth", crossbar.PerByte)
			stored += crossbar.Holds(size)
		}
		s.Meet(n.RateKey(port), out.PerByte)
		stored += out.Holds(size)
	}
	s.GiveBytes()
	if stage == network.Arrived {
		s.Give(n.storingKey(), stored)
	}
	c, in := n.Config, &n.Config.Node.NIC.Injection
	s.GiveToCredit(packet.Window{Key: "node.nic.injection.credits", Bytes: in.Credits, RoundTrip: 2 * in.Latency},
		packet.Window{Key: "switch.link.credits", Bytes: c.LaneCredits(1, n.LaneCount), RoundTrip: 2 * c.Switch.Link.Latency})
	return network.Pisces
}

// storingKey returns the key that makes packets wait for their tails.
func (n *Network) storingKey() network.Cause {
	switch config.StoreAndForward {
	case n.Config.Switch.Arbitrator:
		return "switch.arbitrator"
	case n.Config.Switch.Crossbar.Arbitrator:
		return "switch.xbar.arbitrator"
	}
	return "node.nic.injection.arbitrator"
}
