package snappr

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/packet"
	"github.com/toruscope/toruscope/engine/units"
)

// Stall implements network.Network.
func (n *Network) Stall() *network.Stall {
	if n.transfers.InUse() == 0 {
		return nil
	}
	// next says, for a lane with no credit, which lane the packets that hold it are waiting for.
	next, start := map[packet.LaneID]packet.LaneID{}, packet.LaneID(-1)
	holdsCredit := make([]bool, len(n.Lanes))
	for id := range n.FirstInjection << n.LaneShift {
		for i := n.Lanes[id].held.first; i != 0; i = n.waiters.Items[i].next {
			start = n.Cells[n.waiters.Items[i].ref-1].id
			next[start], holdsCredit[start] = id, true
		}
	}
	for id := range n.Lanes {
		if l := &n.Lanes[id]; l.held.first != 0 && !holdsCredit[id] { // so all of its credit is back
			return &network.Stall{Reason: fmt.Sprintf("%s leaves a lane %v, less than a packet of %v; raise it",
				n.creditsKey(l.port.role), l.credit(), units.Bytes(n.front(&l.held).size))}
		}
	}
	if start < 0 {
		return &network.Stall{Reason: fmt.Sprintf("node.nic.buffer (%v) is less than one packet (node.nic.mtu, %v); raise it",
			n.Config.Snappr.Buffer, units.Bytes(n.MTU))}
	}
	return n.Deadlock(next, start)
}

// creditsKey returns the key that sets the credits of a port.
func (n *Network) creditsKey(role packet.Role) network.Cause {
	if role == packet.Injection {
		return network.Cause(n.Config.Snappr.NIC.CreditsKey())
	}
	return network.Cause(n.Config.Snappr.Switch.CreditsKey())
}
