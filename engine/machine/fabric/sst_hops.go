package fabric

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// countLikeSST has LogP count hops as SST/macro's does, which are not always those of the route, if the config asks for that.
func (b *builder) countLikeSST(hops func(from, to topology.Switch) int) {
	if b.Config.KeepsSSTQuirks() {
		b.LogPHops = hops
	}
}

// sstTreeHops takes the pod of a leaf from a formula for aggregation switches, which wraps round below 0.
func sstTreeHops(p topology.FatTreePlan) func(from, to topology.Switch) int {
	pod := func(s topology.Switch) uint32 { return uint32(int(s)-p.Pods*p.Leaves) / uint32(p.Aggs) }
	return func(from, to topology.Switch) int {
		switch {
		case from == to:
			return 0
		case pod(from) == pod(to):
			return 2
		}
		return 4
	}
}

// sstDragonflyHops counts a hop within a switch too, and overlooks a link to switch 0.
func sstDragonflyHops(p topology.DragonflyPlan) func(from, to topology.Switch) int {
	size := topology.Switch(p.GroupSize())
	return func(from, to topology.Switch) int {
		var room [32]topology.Switch
		peers, hops := p.Peers(room[:0], from), 3
		if from/size == to/size || slices.Contains(peers, to) {
			return 1
		}
		for _, peer := range peers {
			if peer/size == to/size {
				hops = 3 - int(min(peer, 1))
			}
		}
		return hops
	}
}

// sstDragonflyPlusHops counts two hops within a leaf too.
func sstDragonflyPlusHops(p topology.DragonflyPlan) func(from, to topology.Switch) int {
	size := topology.Switch(p.GroupSize())
	return func(from, to topology.Switch) int {
		if from/size == to/size {
			return 2
		}
		return 3
	}
}
