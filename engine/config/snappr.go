package config

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// SnapprModel holds the keys that only SNAPPR reads.
type SnapprModel struct {
	Switch, NIC SnapprPorts

	// The rest is the NIC's.
	MTU, Buffer  units.Bytes
	Bandwidth    units.Bandwidth // at which it receives
	Queue        Queue
	IgnoreMemory bool
}

// Queue names the order in which a NIC cuts its messages into packets.
type Queue string

// The orders.
const (
	FIFO       Queue = "fifo"
	RoundRobin Queue = "round_robin"
)

// maxLevels is the most levels of service. InfiniBand has as many.
const maxLevels = 16

func (c *Config) snapprKeys() []Key {
	s := &c.Snappr
	s.Switch.scope, s.Switch.linkScope, s.NIC.scope, s.NIC.linkScope = "switch", "switch.link", "node.nic", "node.nic.injection"
	noCredits := func(p *SnapprPorts) Exception {
		return Exception{"without flow control", func() bool { return !p.FlowControl }}
	}
	return slices.Concat(onlyWhen(readBy(Snappr), []Key{
		{Name: "switch.flow_control", Value: boolean(&s.Switch.FlowControl), Default: "$switch.congestion",
			Help: "Whether a packet needs credit for the buffer at the far end of its link."},
		{Name: "switch.qos_levels", Value: integer(&s.Switch.Levels, 1, maxLevels), Default: "1", Unless: c.withOneLevel(),
			Help: "Levels of service. Each has lanes of its own on every link."},
		{Name: "switch.credits", Value: size(&s.Switch.Credits, 0), Default: "$switch.link.credits", Unless: noCredits(&s.Switch),
			Help: "The buffer of each port, which the lanes of all levels split. By default each level has this much."},
		{Name: "switch.qos_credits", Value: sizes(&s.Switch.levelCredits), Unless: noCredits(&s.Switch), Suggest: []string{"[8KB]", "[8KB,64KB]"},
			Help: "In its place: the buffer of each level, which that level's lanes split."},
		{Name: "switch.vl_credits", Value: sizes(&s.Switch.laneCredits), Unless: noCredits(&s.Switch), Suggest: []string{"[4KiB,64KiB]"},
			Help: "In place of both: the buffer of each lane, level by level."},

		{Name: "node.nic.mtu", Value: size(&s.MTU, 1), Default: "$node.nic.injection.mtu",
			Help: "The size of a packet."},
		{Name: "node.nic.flow_control", Value: boolean(&s.NIC.FlowControl), Default: "$switch.flow_control",
			Help: "Whether a NIC needs credit to send."},
		{Name: "node.nic.qos_levels", Value: integer(&s.NIC.Levels, 1, maxLevels), Default: "$switch.qos_levels", Unless: c.withOneLevel(),
			Help: "Levels of service at a NIC, each with one lane."},
		{Name: "node.nic.credits", Value: size(&s.NIC.Credits, 0), Default: "$node.nic.injection.credits", Unless: noCredits(&s.NIC),
			Help: "The bytes that a NIC may have on their way through its switch, which the levels split. By default each level has this much."},
		{Name: "node.nic.qos_credits", Value: sizes(&s.NIC.levelCredits), Unless: noCredits(&s.NIC), Suggest: []string{"[4KiB]", "[8KB,64KB]"},
			Help: "In its place: those bytes for each level."},
		{Name: "node.nic.buffer", Value: size(&s.Buffer, 0), Default: "4MB", Unless: noCredits(&s.NIC),
			Realistic: derived("the credits of the levels in use", c.realisticBuffer),
			Help:      "The bytes that a NIC may have cut into packets whose credit is not back."},
		{Name: "node.nic.queue", Value: choice(&s.Queue, FIFO, RoundRobin).spelt(string(FIFO), "priority_fifo"), Default: string(FIFO), Realistic: fixed(string(RoundRobin)),
			Help: "Whether the messages that wait for room in that buffer get it one after another, or a packet each in turn."},
	}), []Key{
		{Name: "node.nic.bandwidth", Value: bandwidth(&s.Bandwidth), Default: "as node.nic.injection.bandwidth", When: readBy(Snappr).ifBare(),
			derive: c.finiteInjection, Suggest: []string{"100GB/s"},
			Help: "A NIC has a packet when its head arrives, and later by as much as its link takes longer for it than this rate."},
		{Name: "node.nic.ignore_memory", Value: boolean(&s.IgnoreMemory), Default: "true", When: readBy(Snappr).ifBare(),
			Unless: Exception{"unless node.memory.name is snappr", func() bool { return c.Node.Memory.Model != Snappr }},
			Help:   "If false, a NIC reads each packet from the node's memory before it sends it."},
	}, s.Switch.linkKeys(), s.NIC.linkKeys(), inert(noEffectInSST, "node.nic.arbitrator"))
}

// finiteInjection follows the injection bandwidth where a model needs one.
func (c *Config) finiteInjection() string {
	if c.Node.NIC.Injection.Bandwidth == 0 {
		return "$switch.link.bandwidth"
	}
	return "$node.nic.injection.bandwidth"
}

// realisticBuffer has a NIC cut a packet only when it is about to be sent, so that a new message soon has its turn.
func (c *Config) realisticBuffer() string {
	nic := c.Snappr.NIC
	if !c.UsesLevels() || c.IsSet("node.nic.credits") {
		nic.Levels = 1
	}
	return bytesText(float64(max(nic.TotalCredits(), c.Snappr.MTU)))
}

// NICReadsMemory says whether the NICs compete with the ranks for the nodes' memory.
func (c *Config) NICReadsMemory() bool {
	return c.Switch.Model == Snappr && c.Defaults == Bare && c.Node.Memory.Model == Snappr && !c.Snappr.IgnoreMemory
}

// withOneLevel is the exception of the number of levels, where no message uses a second and nothing is divided among them.
func (c *Config) withOneLevel() Exception {
	return Exception{"while all messages have level 0, and the credits their defaults", func() bool {
		s := &c.Snappr
		return !c.UsesLevels() && !c.IsSet(s.Switch.CreditsKey()) && !c.IsSet(s.NIC.CreditsKey()) && !s.Switch.Weighted && !s.NIC.Weighted
	}}
}

// settleArbitrators leaves PISCES the arbitrators that it knows, and gives SNAPPR its own. Like SST/macro's, it
// takes that of a switch's ports from switch.link.arbitrator if both names are set.
func (c *Config) settleArbitrators() []*diag.Diagnostic {
	var found []*diag.Diagnostic
	if e := c.doc.winner([]string{"switch.link.arbitrator"}); e != nil && c.Switch.Model == Snappr && strings.EqualFold(strings.TrimSpace(e.text), string(Weighted)) {
		c.Switch.Arbitrator = Weighted
	}
	for _, port := range []struct {
		key  string
		rule *Arbitrator
		wrr  *bool
	}{
		{"switch.arbitrator", &c.Switch.Arbitrator, &c.Snappr.Switch.Weighted},
		{"node.nic.injection.arbitrator", &c.Node.NIC.Injection.Arbitrator, &c.Snappr.NIC.Weighted},
		{"switch.xbar.arbitrator", &c.Switch.Crossbar.Arbitrator, new(bool)},
	} {
		*port.wrr = *port.rule == Weighted
		foreign := c.Switch.Model == Pisces && *port.wrr || c.Switch.Model == Snappr && !*port.wrr && *port.rule != CutThrough
		if b := c.lookup(port.key); foreign && b.entry != nil && c.idle(b) == "" {
			found = append(found, diag.KeyErrorf(port.key, "the %s model has no arbitrator %s, and sends packets in the order of their arrival", c.Switch.Model, *port.rule).AsWarning())
		}
		if *port.wrr {
			*port.rule = CutThrough
		}
	}
	return found
}

func (c *Config) checkSnappr() []*diag.Diagnostic {
	found, s := c.settleArbitrators(), &c.Snappr
	if c.Switch.Model != Snappr {
		return found
	}
	s.Switch.splitsCredits, s.NIC.splitsCredits = c.IsSet("switch.credits"), c.IsSet("node.nic.credits")
	if !c.Switch.Congestion && s.Switch.FlowControl {
		found = append(found, diag.KeyErrorf("switch.flow_control", "without congestion no packet waits, so none can wait for credit").
			Advise("set switch.flow_control = false"))
	}
	for i := range c.Apps {
		found = append(found, c.checkLevels(&c.Apps[i])...)
	}
	return found
}
