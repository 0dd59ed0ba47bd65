package logp

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// NICs are the only contention in the LogP model: each sends one message at a time, and receives one at a time.
type NICs struct {
	latency, perByte units.Time
	nics             []nic
}

type nic struct {
	outFree, inFree units.Time // inFree is 0 until the first message, which never waits
	outWait, inWait float64
}

// NewNICs returns the NICs of the given number of nodes.
func NewNICs(c config.Injection, nodes int) *NICs {
	return &NICs{latency: c.Latency, perByte: c.Bandwidth.PerByte(), nics: make([]nic, nodes)}
}

// Send returns when a message enters the network, and when the NIC has done with it.
// The NIC's latency and bandwidth delay only the messages after this one.
func (n *NICs) Send(node topology.Node, now units.Time, size units.Bytes) (enters, done units.Time) {
	c := &n.nics[node]
	enters = max(now, c.outFree)
	c.outFree = enters + n.latency + units.Time(size)*n.perByte
	c.outWait += float64(enters - now)
	return enters, c.outFree
}

// Receive returns when a message whose last byte arrives now is delivered, and whether it had to queue.
func (n *NICs) Receive(node topology.Node, now units.Time, size units.Bytes) (delivered units.Time, queued bool) {
	c, takes := &n.nics[node], units.Time(size)*n.perByte
	if c.inFree == 0 || now-takes > c.inFree {
		c.inFree = now
		return now, false
	}
	c.inFree += takes
	c.inWait += float64(c.inFree - now)
	return c.inFree, true
}

// Report adds to r the time that messages spent queueing.
func (n *NICs) Report(r *network.Loads) {
	for node, c := range n.nics {
		r.Injected.Queue[node] += c.outWait / float64(units.Second)
		r.Ejected.Queue[node] += c.inWait / float64(units.Second)
	}
}

// SplitSend gives the causes of the time for which a message holds the sending NIC.
func (n *NICs) SplitSend(s *network.Split, size units.Bytes) {
	s.Give("node.nic.injection.latency", n.latency)
	s.Give("node.nic.injection.bandwidth", units.Time(size)*n.perByte)
}
