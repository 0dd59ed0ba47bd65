package packet

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/sim/network"
)

// Deadlock describes the credit loop that lies downstream of a lane. next says, for a lane with no credit,
// which lane the packets that hold it are waiting for. Each full lane waits for another, so a walk must come round.
func (b *Base[L]) Deadlock(next map[LaneID]LaneID, from LaneID) *network.Stall {
	var walk []LaneID
	var loop []routing.Hop
	for id, ok := from, true; ok; id, ok = next[id] {
		if at := slices.Index(walk, id); at >= 0 {
			for _, id := range walk[at:] {
				loop = append(loop, b.HopOf(id))
			}
			break
		}
		walk = append(walk, id)
	}
	return &network.Stall{Loop: loop, Reason: "packets are deadlocked in the credit loop " + routing.NameCycle(b.Machine, loop) +
		"; choose a switch.router.name that is free of deadlock"}
}
