package config

import (
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// NIC is the scope "node.nic". Its model is the switch's.
type NIC struct {
	NegligibleSize  units.Bytes // wire messages up to this size take LogP
	Injection       Injection
	EjectionLatency units.Time
	// These two are read where Protocol is.
	EjectionBandwidth units.Bandwidth
	EjectionPorts     int

	MessageRate units.Frequency // of one port; 0 is no limit
}

// Rates returns the most that a node can send and receive, on all its ports together. 0 is no limit.
func (n *NIC) Rates() (out, in units.Bandwidth) {
	return n.Injection.Bandwidth * units.Bandwidth(n.Injection.Ports), n.EjectionBandwidth * units.Bandwidth(n.EjectionPorts)
}

// Injection is the scope "node.nic.injection".
type Injection struct {
	Bandwidth  units.Bandwidth
	Latency    units.Time
	MTU        units.Bytes // the size of a packet
	Credits    units.Bytes
	Arbitrator Arbitrator
	Ports      int // links between a node and its switch, each with the values above
}

func (c *Config) nicKeys() []Key {
	n, in := &c.Node.NIC, &c.Node.NIC.Injection
	return under("node.nic", slices.Concat([]Key{
		{Name: "name", Value: networkModel(new(Model)), Default: "$switch.name",
			Help: "The NIC's model, which is always the switch's."},
		{Name: "message_rate", Value: frequency(&n.MessageRate).or("unlimited"), Default: "unlimited", Realistic: fixed("40MHz"), When: when(DefaultsKey, Realistic),
			Help: "The messages that each port of a NIC can send in a second: 40MHz is 40 million."},
		{Name: "negligible_size", Value: size(&n.NegligibleSize, 0), Default: "256", When: readBy(withPackets(LogP)...).orRealistic(), Suggest: []string{"0", "256"},
			Realistic: derived("what a link carries in the time that a NIC takes for a message, and at most 256", c.realisticNegligible),
			Help:      "Wire messages up to this size, headers and acknowledgements too, take the LogP network and meet no contention."},
		{Name: "injection.bandwidth", Value: optionalBandwidth(&in.Bandwidth), Default: "the links' bandwidth; under flow, unlimited unless ports are counted",
			derive: c.defaultInjection, Realistic: derived("as switch.link.bandwidth", c.byModel("$switch.logp.bandwidth", "$switch.link.bandwidth", "$switch.link.bandwidth")),
			Help: "The rate from a NIC to its switch."},
		{Name: "injection.latency", Value: duration(&in.Latency), Default: "500ns; 0s under flow", derive: c.byModel("500ns", "500ns", "0s"),
			Realistic: c.halfOfOutIn("500ns"),
			Help:      "The delay from a NIC to its switch."},
		{Name: "injection.mtu", Value: size(&in.MTU, 1), Default: "as switch.mtu; under snappr, as node.nic.mtu if that is set", When: readBy(Pisces, Sculpin),
			derive: c.defaultMTU,
			Help:   "The size of a packet."},
		{Name: "injection.credits", Value: size(&in.Credits, 0), Default: "16 packets, and at least 64KiB", When: readBy(Pisces),
			derive:    func() string { return strconv.FormatInt(int64(min(max(16*in.MTU, 64*units.KiB), 1<<53)), 10) },
			Realistic: derived("what the link carries in a round trip, and two packets", func() string { return bytesText(c.keepsBusy(in.Bandwidth, in.Latency)) }),
			Help:      "The bytes that a NIC may have on their way into its switch."},
		{Name: "injection.arbitrator", Value: arbitrator(&in.Arbitrator), Default: "as switch.arbitrator; fifo under snappr", When: readBy(Pisces, Snappr),
			derive: c.defaultInjectionArbitrator,
			Help:   "How packets share the link from a NIC."},
		{Name: "injection.ports", Value: integer(&in.Ports, 1, 64), Default: "1", When: readBy(append(withPackets(), Flow)...).orRealistic(),
			Help: "Links between a node and its switch, each with the injection bandwidth."},
		{Name: "ejection.latency", Value: duration(&n.EjectionLatency), Default: "as switch.link.latency; 0s under flow",
			derive: c.byModel("$switch.link.latency", "$switch.link.latency", "0s"), Realistic: c.halfOfOutIn("$switch.link.latency"),
			Help: "The delay from a switch to a NIC."},
		{Name: "ejection.bandwidth", Value: optionalBandwidth(&n.EjectionBandwidth), Default: "$node.nic.injection.bandwidth", When: withOwnProtocol(),
			Help: "The rate of one port from a switch to a NIC."},
		{Name: "ejection.ports", Value: integer(&n.EjectionPorts, 1, 64), Default: "$node.nic.injection.ports", When: withOwnProtocol(),
			Help: "Ports on which a node can receive at once. One message uses one."},
	},
		inert(noEffectInSST, "injection.redundant"),
	))
}

// byModel derives a default that depends on the network model.
func (c *Config) byModel(logP, packets, flow string) func() string {
	return func() string {
		switch c.Switch.Model {
		case LogP:
			return logP
		case Flow:
			return flow
		default:
			return packets
		}
	}
}

func (c *Config) checkNIC() []*diag.Diagnostic {
	var found []*diag.Diagnostic
	if c.Node.NIC.Injection.Bandwidth == 0 && slices.Contains(withPackets(), c.Switch.Model) {
		found = append(found, diag.KeyErrorf("node.nic.injection.bandwidth", "the %s model needs a finite node.nic.injection.bandwidth", c.Switch.Model).
			Advise("give a rate such as 100Gb/s"))
	}
	// An override of switch.name plainly means the NIC too.
	nic, network := c.lookup("node.nic.name"), c.lookup("switch.name")
	if nic.text != network.text && nic.entry.file.layer >= network.entry.file.layer {
		found = append(found, diag.KeyErrorf("node.nic.name", "node.nic.name is %s, but the NIC follows switch.name, which is %s", nic.text, network.text).
			Advise("remove node.nic.name").AsWarning())
	}
	return found
}

// defaultMTU lets the default credits follow SNAPPR's own key for the size of a packet.
func (c *Config) defaultMTU() string {
	if c.Switch.Model == Snappr && c.IsSet("node.nic.mtu") {
		return "$node.nic.mtu"
	}
	return "$switch.mtu"
}

func (c *Config) defaultInjectionArbitrator() string {
	if c.Switch.Model == Snappr {
		return string(CutThrough)
	}
	return "$switch.arbitrator"
}

// defaultInjection leaves the flow model without a limit, unless ports are counted: they are then as fast as links.
func (c *Config) defaultInjection() string {
	flow := "unlimited"
	if c.IsSet("node.nic.injection.ports") || c.IsSet("node.nic.ejection.ports") {
		flow = "$switch.link.bandwidth"
	}
	return c.byModel("$switch.logp.bandwidth", "$switch.link.bandwidth", flow)()
}

// realisticNegligible spares the packet model the messages that cannot fill a link, since the NIC's message rate holds them back first.
func (c *Config) realisticNegligible() string {
	nic := &c.Node.NIC
	if nic.MessageRate == 0 {
		return "0"
	}
	rate := c.Switch.Link.Bandwidth
	if c.IsSet("node.nic.injection.bandwidth") && nic.Injection.Bandwidth != 0 {
		rate = min(rate, nic.Injection.Bandwidth)
	}
	return bytesText(min(float64(rate)/float64(nic.MessageRate), 256))
}

// halfOfOutIn lets a config that gives only LogP's latency from NIC to NIC mean the same under the other models.
func (c *Config) halfOfOutIn(otherwise string) Default {
	return derived(fixed(otherwise).String()+", or half of switch.logp.out_in_latency if that is set", func() string {
		if c.IsSet("switch.logp.out_in_latency") {
			return (c.Switch.LogP.OutInLatency / 2).Exact()
		}
		return otherwise
	})
}

// keepsBusy returns the credit with which a link never waits: that of a round trip, and of a packet at each end.
func (c *Config) keepsBusy(rate units.Bandwidth, latency units.Time) float64 {
	return 2*float64(rate)*latency.Seconds() + 2*float64(c.Node.NIC.Injection.MTU)
}
