package pisces

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// Stall implements network.Network.
func (n *Network) Stall() *network.Stall {
	if n.transfers.InUse() == 0 {
		return nil
	}
	if credits := n.config.Node.NIC.Injection.Credits; credits < units.Bytes(n.mtu) {
		return &network.Stall{Reason: fmt.Sprintf("node.nic.injection.credits (%v) is less than one packet (node.nic.injection.mtu, %v); raise it",
			credits, units.Bytes(n.mtu))}
	}
	// next says, for a lane with no link credit, which lane the packets that hold it are waiting for.
	next, start := map[laneID]laneID{}, laneID(-1)
	for id := range laneID(len(n.lanes)) {
		l := &n.lanes[id]
		last := l.credit[crossbarSide].waiters
		for i, more := last, last > 0; more; more = i != last {
			i = n.waiters.Items[i].next
			p := &n.waiters.Items[i]
			if p.Size > l.credit[crossbarSide].free && l.credit[linkSide].waiters == 0 { // and no packet holds any of the credit
				return &network.Stall{Reason: fmt.Sprintf("switch.link.credits leaves each of a link's %d lanes %v, less than a packet of %v; raise it",
					n.router.Lanes(), units.Bytes(l.credit[crossbarSide].free), units.Bytes(p.Size))}
			}
			start = n.cells[p.Ref-1].id
			next[start] = id
		}
	}
	loop := n.findLoop(next, start)
	return &network.Stall{Loop: loop, Reason: "packets are deadlocked in the credit loop " + routing.NameCycle(n.machine, loop) +
		"; choose a switch.router.name that is free of deadlock"}
}

// findLoop follows waiting packets downstream. Each full lane waits for another, so the walk must come round.
func (n *Network) findLoop(next map[laneID]laneID, from laneID) []routing.Hop {
	var walk []laneID
	for id, ok := from, true; ok; id, ok = next[id] {
		if at := slices.Index(walk, id); at >= 0 {
			loop := make([]routing.Hop, 0, len(walk)-at)
			for _, id := range walk[at:] {
				loop = append(loop, routing.Hop{Link: topology.Link(id >> n.laneShift), Lane: routing.Lane(id & (1<<n.laneShift - 1))})
			}
			return loop
		}
		walk = append(walk, id)
	}
	return nil
}
