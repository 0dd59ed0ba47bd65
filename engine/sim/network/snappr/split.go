package snappr

import (
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/packet"
	"github.com/toruscope/toruscope/engine/units"
)

// Split implements network.Network.
func (n *Network) Split(parts *network.Split, t *network.Transfer, stage network.Stage) network.Name {
	if stage == network.Bypassed {
		return n.Wire.Split(parts, t)
	}
	s, c := n.StartSplit(parts, t, stage), &n.Config.Snappr
	mtu := units.Bytes(n.MTU)
	packets := units.Time((s.Size + mtu - 1) / mtu)
	// The port that takes longest sets the pace. The overhead of each other is paid once.
	var pace *port
	var longest, onLinks units.Time
	for _, index := range s.Ports {
		out := &n.ports[index]
		if takes := units.Time(s.Size)*out.perByte + packets*out.overhead; pace == nil || takes > longest {
			pace, longest = out, takes
		}
		if out.role != packet.Injection {
			onLinks += out.overhead
		}
	}
	s.Meet(n.RateKey(pace.index), pace.perByte)
	if m := &n.Config.Node.Memory; n.memory != nil && s.Size > mtu {
		s.Meet("node.memory.channel_bandwidth", m.ChannelBandwidth.PerByte()/units.Time(m.NumChannels))
	}
	atNIC := n.ports[s.Ports[0]].overhead
	if pace.role == packet.Injection {
		atNIC *= packets
	} else {
		onLinks += (packets - 1) * pace.overhead
	}
	s.Give("node.nic.injection.flit_size", atNIC)
	s.Give("switch.link.flit_size", onLinks)
	s.GiveBytes()

	// Credit is back a packet's time later than under PISCES, and serves only for whole packets.
	window := func(out *port, buffer units.Bytes) packet.Window {
		return packet.Window{Key: n.creditsKey(out.role), Bytes: buffer / mtu * mtu, RoundTrip: 2*out.latency + units.Time(mtu)*out.perByte}
	}
	entry, next := &n.ports[s.Ports[0]], &n.ports[s.Ports[min(1, len(s.Ports)-1)]]
	nic, lane := window(entry, entry.buffers/units.Bytes(c.NIC.Levels)), window(next, next.buffers/units.Bytes(n.LaneCount))
	if c.NIC.FlowControl && c.Buffer < nic.Bytes {
		nic.Key, nic.Bytes = "node.nic.buffer", c.Buffer/mtu*mtu
	}
	s.GiveToCredit(nic, lane)
	return network.Snappr
}
