// Package pisces is SST/macro's packet network: packets, credits, virtual channels and a crossbar in each switch.
//
// It gives the same ticks with about a third of the events. Credit that is on its way back is only logged, and becomes
// an event when a packet waits for it (credit.go); a packet goes through crossbar and port in one step
// when nothing can come between (switch.go); and a message, not each packet, makes an event at its end (eject.go).
package pisces

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/arbiter"
	"github.com/toruscope/toruscope/engine/sim/network/logp"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// maxBuffer is the limit on a buffer and on a packet, which are counted in 32 bits.
// A buffer that holds more is taken to hold this much.
const maxBuffer = units.GiB - 1

// Network is the state of one run. Node n is event site n, and the switches follow the nodes.
type Network struct {
	logp.Base
	machine  *topology.Machine
	config   *config.Config
	traffic  network.Traffic
	splitter *splitter // nil unless the run is explained
	// measuredUntil is, by port, the end of the last use that the Meter has been told of.
	measuredUntil []units.Time

	mtu            int32
	nodes          int32
	smallestPacket int32 // so far; with less credit than this, no waiting packet fits

	realistic bool // the NICs are those of the realistic machine, and not SST/macro's
	stepwise  bool // see dropShortCuts

	crossbars []arbiter.Resource // see crossbarAt
	// ports holds the links between switches, then the links down to NICs, then those up from them.
	ports                         []port
	firstEjection, firstInjection int32
	nicPorts                      int32   // of each NIC
	nextPort                      []int32 // by NIC, when it has several

	lanes     []lane
	buffers   []int32 // by class of cable: the size of a lane
	laneShift uint    // lane l of port p is lanes[p<<laneShift|l]

	routes
	steered
	transfers pool.Pool[transfer]
	waiters   pool.Pool[waiter]
	refundLog
	prefetches bool  // the network outgrows the cache
	prefetched int32 // keeps the compiler from dropping what prefetch reads
}

// port is the sending end of a link. It fills one cache line.
type port struct {
	arbiter.Link
	// pending counts the packets that have crossed the crossbar and not left, or, at a NIC, the credit events to come.
	pending  int32
	site, to event.Site
	channel  event.Channel // of its packets
	bytes    units.Bytes
	queued   float64 // ticks, with those for which store-and-forward holds a packet anyway
}

// lane is a virtual channel of a port: credit for its buffer behind the crossbar, and for the one across the link.
// It fills one cache line. Routes and lanes hold pointers, since an index costs Go seven instructions and two registers.
type lane struct {
	port     *port
	crossbar *arbiter.Resource // nil at a NIC

	credit [sides]counter
	// room is link credit that is surely back. While the port holds no packet, the crossbar has at least as much,
	// since its credit returns first. It is 0 while a packet waits for that.
	room int32

	// What link credit needs to find its way back.
	id      laneID
	site    event.Site
	channel event.Channel
	latency units.Time
}

// laneID is an index into Network.lanes.
type laneID = int32

// latencies returns the least and the most time in which one switch or NIC affects the next.
func latencies(c *config.Config, m *topology.Machine) (least, most units.Time) {
	all := []units.Time{c.Switch.Link.Latency, c.Node.NIC.Injection.Latency, c.Node.NIC.EjectionLatency}
	for _, cable := range m.Cables {
		all = append(all, cmp.Or(cable.Latency, c.Switch.Link.Latency))
	}
	return slices.Min(all), slices.Max(all)
}

// footprint returns about how much memory an idle network takes.
func footprint(c *config.Config, m *topology.Machine, r routing.Router) units.Bytes {
	ports := m.Links() + 2*m.NICs()*portsOfNIC(c)
	return units.Bytes(ports) * 64 * (1 + 1<<bits.Len(uint(r.Lanes()-1)))
}

// New returns an idle network.
func New(s network.Setup) (*Network, error) {
	c, m, r := s.Config, s.Machine, s.Router
	injection := c.Node.NIC.Injection
	if injection.MTU > maxBuffer {
		return nil, diag.KeyErrorf("node.nic.injection.mtu", "packets of %v are past the limit of %v", injection.MTU, maxBuffer).
			Advise("use a smaller mtu")
	}
	nicPorts := portsOfNIC(c)
	crossbar := arbiter.NewPace(c.Switch.Crossbar.Arbitrator, c.Switch.Crossbar.Bandwidth.PerByte())
	crossbars := m.Switches()
	if c.Switch.Crossbar.Arbitrator == config.NoContention {
		crossbars = 1
	}
	n := &Network{
		machine: m, config: c, realistic: c.Defaults == config.Realistic,

		nodes:          int32(m.Nodes()),
		mtu:            int32(injection.MTU),
		smallestPacket: int32(injection.MTU),

		crossbars:      slices.Repeat([]arbiter.Resource{{Pace: crossbar}}, crossbars),
		ports:          make([]port, m.Links()+2*m.NICs()*nicPorts),
		firstEjection:  int32(m.Links()),
		firstInjection: int32(m.Links() + m.NICs()*nicPorts),
		nicPorts:       int32(nicPorts),
		laneShift:      uint(bits.Len(uint(r.Lanes() - 1))),

		routes:     newRoutes(m, r),
		transfers:  pool.New[transfer](m.Nodes()),
		waiters:    pool.New[waiter](64),
		prefetches: footprint(c, m, r) > cacheSize,
		refundLog:  newRefundLog(c, m),
	}
	if nicPorts > 1 {
		n.nextPort = make([]int32, m.NICs())
	}
	if r, ok := r.(routing.HopRouter); ok {
		n.steerBy(r)
	}
	lookahead, _ := latencies(c, m)
	n.Init(s, m.Nodes()+m.Switches(), lookahead, n.Send)
	n.setHandlers()
	if s.Meter != nil {
		n.measuredUntil = make([]units.Time, len(n.ports))
	}
	if s.Explained {
		n.splitter = newSplitter(n)
	}
	n.lanes = make([]lane, len(n.ports)<<n.laneShift)
	n.wire(r.Lanes())
	if lookahead == 0 {
		n.dropShortCuts()
	}
	return n, nil
}

// portsOfNIC returns the number of links each way between a node and its switch.
func portsOfNIC(c *config.Config) int {
	if c.Defaults == config.Realistic {
		return max(c.Node.NIC.Injection.Ports, c.Node.NIC.EjectionPorts)
	}
	return c.Node.NIC.Injection.Ports
}

// ejectionLinks returns the number of links in use down to a NIC.
func (n *Network) ejectionLinks() int {
	switch {
	case n.poolsEjection():
		return 1
	case n.realistic:
		return n.config.Node.NIC.EjectionPorts
	}
	return int(n.nicPorts)
}

func (n *Network) siteOf(s topology.Switch) event.Site { return event.Site(n.machine.Nodes() + int(s)) }

// crossbarAt returns a switch's crossbar. Those with no contention have no state either, and are all one.
func (n *Network) crossbarAt(s event.Site) *arbiter.Resource {
	return &n.crossbars[min(int(int32(s)-n.nodes), len(n.crossbars)-1)]
}

// dropShortCuts makes an event of every credit and of every packet's turn at a port. Across a link of no
// latency an event can set off another in the same instant, so their order is known only by running them.
func (n *Network) dropShortCuts() {
	n.stepwise = true
	for i := range n.ports {
		n.ports[i].pending = 1
	}
}

// Report implements network.Network.
func (n *Network) Report() network.Report {
	r := n.Wire.Report()
	r.Wire[network.Pisces] = n.traffic
	n.addLoads(&r.Loads)
	for nic := range int32(n.machine.NICs()) {
		r.Injected.Rate = append(r.Injected.Rate, network.RateOf(n.config.Node.NIC.Injection.Ports, n.ports[n.firstInjection+nic*n.nicPorts].PerByte))
		r.Ejected.Rate = append(r.Ejected.Rate, network.RateOf(n.ejectionLinks(), n.ports[n.firstEjection+nic*n.nicPorts].PerByte))
	}
	return r
}

func (n *Network) addLoads(r *network.Loads) {
	add := func(load *network.Load, ports []port, perEntry int) {
		for i := range ports {
			p := &ports[i]
			queued := p.queued
			if int32(p.site) >= n.nodes {
				queued = max(0, queued-float64(p.Holds(p.bytes))-float64(n.crossbarAt(p.site).Holds(p.bytes)))
			}
			load.Bytes[i/perEntry] += p.bytes
			load.Queue[i/perEntry] += queued / float64(units.Second)
		}
	}
	add(&r.Links, n.ports[:n.firstEjection], 1)
	add(&r.Ejected, n.ports[n.firstEjection:n.firstInjection], int(n.nicPorts))
	add(&r.Injected, n.ports[n.firstInjection:], int(n.nicPorts))
}
