package pisces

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
	if credits := n.Config.Node.NIC.Injection.Credits; credits < units.Bytes(n.MTU) {
		return &network.Stall{Reason: fmt.Sprintf("node.nic.injection.credits (%v) is less than one packet (node.nic.injection.mtu, %v); raise it",
			credits, units.Bytes(n.MTU))}
	}
	// next says, for a lane with no link credit, which lane the packets that hold it are waiting for.
	next, start := map[packet.LaneID]packet.LaneID{}, packet.LaneID(-1)
	for id := range packet.LaneID(len(n.Lanes)) {
		l := &n.Lanes[id]
		last := l.credit[crossbarSide].waiters
		for i, more := last, last > 0; more; more = i != last {
			i = n.waiters.Items[i].next
			p := &n.waiters.Items[i]
			if p.Size > l.credit[crossbarSide].free && l.credit[linkSide].waiters == 0 { // and no packet holds any of the credit
				return &network.Stall{Reason: fmt.Sprintf("switch.link.credits leaves each of a link's %d lanes %v, less than a packet of %v; raise it",
					n.LaneCount, units.Bytes(l.credit[crossbarSide].free), units.Bytes(p.Size))}
			}
			start = n.Cells[p.Ref-1].id
			next[start] = id
		}
	}
	return n.Deadlock(next, start)
}
