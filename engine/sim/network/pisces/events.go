package pisces

import (
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network/logp"
)

// The kinds of event. Their order breaks ties on one link, as in SST/macro.
const (
	linkPacket      = logp.FirstFreeKind + iota // a packet's head reaches a switch from another
	linkCredit                                  // credit returns to a switch's port
	injectionCredit                             // credit returns to a NIC
	injectionPacket                             // a packet's head reaches a switch from a NIC
	ejectionCredit                              // credit returns to the port down to a NIC
	pastCrossbar                                // a packet has crossed a crossbar, or credit returns to it from a port
)

// isPacket says whether an event of this kind is a packet's head that reaches a switch.
func isPacket(k event.Kind) bool { return k == linkPacket || k == injectionPacket }

// isLonePacket says whether e is such a packet, and the only event of its switch in this window.
func isLonePacket(e *event.Event) bool { return e.Alone() && isPacket(e.Channel.Kind()) }

func (n *Network) setHandlers() {
	arrive := n.arrive
	if n.steering != nil {
		arrive = func(e *event.Event) {
			n.steer(e)
			n.arrive(e)
		}
	}
	h := &n.Handlers
	h[linkPacket], h[injectionPacket], h[pastCrossbar] = arrive, arrive, n.insideSwitch
	h[linkCredit], h[ejectionCredit], h[injectionCredit] = n.creditPort, n.creditPort, n.creditNIC
	n.Queue.Preview = n.prefetch
}

// Run implements network.Network.
func (n *Network) Run() (events int) {
	q := n.Queue
	if n.Meter != nil {
		return q.Run(&n.Handlers)
	}
	for batch := q.Batch(); len(batch) > 0; batch = q.Batch() {
		q.RunPicked(batch, n.forward(batch), &n.Handlers)
		events += len(batch)
	}
	return events
}
