// Package logp is SST/macro's LogP network, in which a transfer's time follows from its size and its distance alone.
// The only contention is at the NICs: each sends one transfer at a time, and receives one at a time.
package logp

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// atNIC is the event of a transfer whose last byte comes off the wire.
const atNIC = FirstFreeKind

// Network is the state of one run.
type Network struct {
	Base
	machine *topology.Machine

	nics             []nic
	latency, perByte units.Time // of a NIC
	negligible       units.Bytes
}

type nic struct {
	outFree, inFree units.Time // inFree is 0 until the first transfer, which never waits
	outWait, inWait float64    // ticks
}

// New returns an idle network.
func New(s network.Setup) (network.Network, error) {
	c := s.Config.Node.NIC
	n := &Network{
		machine: s.Machine, nics: make([]nic, s.Machine.Nodes()),
		latency: c.Injection.Latency, perByte: c.Injection.Bandwidth.PerByte(), negligible: c.NegligibleSize,
	}
	n.Init(s, s.Machine.Nodes(), units.MaxTime, n.Send)
	n.arrival, n.Handlers[atNIC] = atNIC, n.receive
	return n, nil
}

// Run implements network.Network.
func (n *Network) Run() int { return n.Queue.Run(&n.Handlers) }

// Send implements network.Network. The NIC's latency and bandwidth delay only the transfers after this one.
func (n *Network) Send(t *network.Transfer) {
	if t.At > t.Now {
		n.Postpone(t)
		return
	}
	c := &n.nics[t.From]
	if c.outFree > t.At {
		c.outWait += float64(c.outFree - t.At)
		if n.Meter != nil {
			n.Meter.Wait(t.ID, n.machine.Up(t.From), t.At, c.outFree)
		}
		t.At, t.During = c.outFree, event.Direct(int32(t.From))
	}
	c.outFree = t.At + n.latency + units.Time(t.Bytes)*n.perByte
	n.Bypass(t)
	if t.Left != 0 {
		n.Queue.SetTimer(c.outFree, event.Local, event.Site(t.From), t.Left)
	}
}

// receive delivers a transfer, or holds it until the NIC could have taken in all of it after the one before.
func (n *Network) receive(e *event.Event) {
	if size := e.Bytes(); size >= n.negligible {
		c, takes := &n.nics[e.Site], units.Time(size)*n.perByte
		if c.inFree != 0 && e.At-takes <= c.inFree {
			c.inFree += takes
			c.inWait += float64(c.inFree - e.At)
			if n.Meter != nil {
				n.Meter.Wait(e.Ref, n.machine.Down(topology.Node(e.Site)), e.At, c.inFree)
			}
			n.Queue.SetTimer(c.inFree, event.Arrival, e.Site, e.Ref)
			return
		}
		c.inFree = e.At
	}
	n.Handlers[event.Arrival](e)
}

// Split implements network.Network.
func (n *Network) Split(s *network.Split, t *network.Transfer, stage network.Stage) network.Name {
	if stage != network.Left {
		return n.Wire.Split(s, t)
	}
	s.Give("node.nic.injection.latency", n.latency)
	s.Give("node.nic.injection.bandwidth", units.Time(t.Bytes)*n.perByte)
	return network.LogP
}

// Stall implements network.Network. Nothing can get stuck in LogP.
func (n *Network) Stall() *network.Stall { return nil }

// Report implements network.Network.
func (n *Network) Report() network.Report {
	r := n.Wire.Report()
	n.addQueues(&r.Loads)
	r.Injected.Rate = slices.Repeat([]units.Bandwidth{network.RateOf(1, n.perByte)}, len(n.nics))
	r.Ejected.Rate = r.Injected.Rate
	return r
}

// Queues implements network.Network.
func (n *Network) Queues() network.Loads {
	loads := network.NewLoads(n.machine)
	n.addQueues(&loads)
	return loads
}

func (n *Network) addQueues(loads *network.Loads) {
	for node, c := range n.nics {
		loads.Injected.Queue[node] += c.outWait / float64(units.Second)
		loads.Ejected.Queue[node] += c.inWait / float64(units.Second)
	}
}
