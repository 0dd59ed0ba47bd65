package sim

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/flow"
	"github.com/toruscope/toruscope/engine/units"
)

// The keys to which the flow model owes time, besides limitKeys.
const (
	sendOverheadKey    = "switch.flow.send_overhead"
	receiveOverheadKey = "switch.flow.receive_overhead"
	peerOverheadKey    = "switch.flow.peer_overhead"
	eagerBandwidthKey  = "switch.flow.eager_bandwidth"
	rendezvousKey      = "switch.flow.rendezvous_latency"
	curveKey           = "switch.flow.curve"
	linkLatencyKey     = "switch.link.latency"
	injectionKey       = "node.nic.injection.latency"
	ejectionKey        = "node.nic.ejection.latency"
	loopbackKey        = "node.loopback.latency"
)

var limitKeys = [...]network.Cause{
	flow.Link:          "switch.link.bandwidth",
	flow.Injection:     "node.nic.injection.bandwidth",
	flow.Ejection:      "node.nic.ejection.bandwidth",
	flow.Node:          "node.nic.total_bandwidth",
	flow.Switch:        "switch.xbar.bandwidth",
	flow.LoopbackFlow:  "node.loopback.bandwidth",
	flow.LoopbackTotal: "node.loopback.total_bandwidth",
}

// hasHostCables says whether nodes hang on cables, which are then links like any other.
// In a direct network they are the routers, and only the config can limit their way in and out.
func hasHostCables(c *config.Config, m *topology.Machine) bool {
	if tree := &c.Topology.FatTree; m.Name == topology.FatTree && tree.Down != nil {
		return tree.Up[0]*tree.Parallel[0] == 1 // a node with more cables is built as a switch
	}
	return m.Name != topology.Torus && m.Name != topology.Mesh && m.Name != topology.Hypercube
}

func flowSpec(c *config.Config, m *topology.Machine) flow.Spec {
	f, nic := &c.Flow, &c.Node.NIC
	spec := flow.Spec{
		HopLatency:    c.Switch.Link.Latency,
		Injection:     flow.End{Latency: nic.Injection.Latency, Bandwidth: nic.Injection.Bandwidth, Ports: nic.Injection.Ports},
		Ejection:      flow.End{Latency: nic.EjectionLatency, Bandwidth: f.EjectionBandwidth, Ports: f.EjectionPorts},
		HostCables:    hasHostCables(c, m),
		HalfDuplex:    f.Duplex == config.HalfDuplex,
		NodeBandwidth: f.NICBandwidth,
		Loopback:      flow.Loopback{Latency: f.LoopbackLatency, Bandwidth: f.LoopbackBandwidth, Total: f.LoopbackTotal},
		Tolerance:     f.Tolerance,
	}
	if c.IsSet(string(limitKeys[flow.Switch])) {
		spec.SwitchBandwidth = c.Switch.Crossbar.Bandwidth
	}
	if spec.HostCables && !c.IsSet(injectionKey) {
		spec.Injection.Latency = spec.HopLatency
	}
	if spec.HostCables && !c.IsSet(ejectionKey) {
		spec.Ejection.Latency = spec.HopLatency
	}
	return spec
}

// prices are the costs of a message in the flow model, outside the network itself.
type prices struct {
	config.FlowModel
	spec    flow.Spec
	charges bool // some CPU time
	waits   bool // some time before the network

	perCopied           units.Time
	narrowest           units.Bandwidth // between nearest nodes
	injection, ejection network.Cause   // of the latencies of those ends

	lastSize units.Bytes // nearly every message has the size of the one before
	lastWait units.Time
}

func newPrices(c *config.Config, spec flow.Spec) prices {
	f := c.Flow
	p := prices{FlowModel: f, spec: spec, perCopied: f.EagerBandwidth.PerByte(), narrowest: c.Switch.Link.Bandwidth, lastSize: -1}
	p.charges = f.SendOverhead|f.ReceiveOverhead|f.PeerOverhead|p.perCopied != 0
	p.waits = f.RendezvousLatency != 0 || len(f.Curve) > 0
	for _, limit := range []units.Bandwidth{spec.Injection.Bandwidth, spec.Ejection.Bandwidth, spec.NodeBandwidth, spec.SwitchBandwidth} {
		p.narrowest = min(p.narrowest, cmp.Or(limit, p.narrowest))
	}
	p.injection, p.ejection = linkLatencyKey, linkLatencyKey
	if c.IsSet(injectionKey) {
		p.injection = injectionKey
	}
	if c.IsSet(ejectionKey) {
		p.ejection = ejectionKey
	}
	return p
}

func (p *prices) isEager(size units.Bytes) bool { return size <= p.EagerLimit && p.EagerLimit > 0 }

func (p *prices) copyTime(size units.Bytes) units.Time {
	return units.Time(min(float64(size)*float64(p.perCopied), float64(units.MaxTime)))
}

func (p *prices) handshake(size units.Bytes) units.Time {
	if p.isEager(size) {
		return 0
	}
	return p.RendezvousLatency
}

// wait returns how long a message between nodes waits before it enters the network.
func (p *prices) wait(size units.Bytes) units.Time {
	if size != p.lastSize {
		p.lastSize, p.lastWait = size, min(p.handshake(size)+p.unexplained(size), units.MaxTime)
	}
	return p.lastWait
}

// unexplained returns the part of the curve's time that the other keys do not give a lone message between
// nearest nodes. The curve is straight between its points, and beyond its ends this part stays as it is there.
func (p *prices) unexplained(size units.Bytes) units.Time {
	if len(p.Curve) == 0 {
		return 0
	}
	size = min(max(size, p.Curve[0].Bytes), p.Curve[len(p.Curve)-1].Bytes)
	i, exact := slices.BinarySearchFunc(p.Curve, size, func(c config.CurvePoint, size units.Bytes) int { return cmp.Compare(c.Bytes, size) })
	left := float64(p.Curve[i].Time)
	if !exact {
		below, above := p.Curve[i-1], p.Curve[i]
		left -= float64(above.Time-below.Time) * float64(above.Bytes-size) / float64(above.Bytes-below.Bytes)
	}
	left -= float64(size+p.Envelope) * float64(units.Second) / float64(p.narrowest)
	for _, t := range [...]units.Time{p.SendOverhead, p.ReceiveOverhead, p.handshake(size), p.spec.Injection.Latency, p.spec.Ejection.Latency} {
		left -= float64(t)
	}
	if !p.spec.HostCables {
		left -= float64(p.spec.HopLatency)
	}
	if p.isEager(size) {
		left -= float64(2 * p.copyTime(size))
	}
	return units.Time(max(left, 0))
}

// split gives the causes of the transfer that is arriving, all but contention, and returns its network.
func (f *fluid) split(parts *network.Split, t *Transfer) network.Name {
	a := &f.arrival
	parts.Give(limitKeys[a.Limit], a.Drain)
	if t.From == t.To {
		parts.Give(loopbackKey, f.LoopbackLatency)
		return network.InNode
	}
	parts.Give(rendezvousKey, f.handshake(t.Message.Bytes))
	parts.Give(curveKey, f.unexplained(t.Message.Bytes))
	parts.Give(f.injection, f.spec.Injection.Latency)
	parts.Give(linkLatencyKey, units.Time(a.Hops)*f.spec.HopLatency)
	parts.Give(f.ejection, f.spec.Ejection.Latency)
	return network.Flow
}
