package collective

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// bound is the traffic that no algorithm for a call can do without (Chan, Heimlich, Purkayastha and van de Geijn, 2007).
// It is worked out apart from package explain, whose bound is a time on one machine.
type bound struct {
	rank units.Bytes // what some rank must send, or else receive, however the work is shared
	node units.Bytes // the same for some node, counting only what enters or leaves it
}

// boundOf returns the lower bound for a plan's collective, size and placement, whatever its algorithm.
func boundOf(p *Plan) bound {
	s := p.schedule
	if s.Ranks == 1 || p.Uneven() {
		return bound{}
	}
	b := bound{rank: leastTraffic(s.Problem, s.Ranks, 1, 1)}
	nodes := s.Call().Nodes()
	home, _ := nodes.Locate(s.Root)
	if s.Collective == schedule.PingPong {
		if far, _ := nodes.Locate(pattern.Partner(s.Ranks, s.Root)); far == 0 {
			return b
		}
	}
	if nodes.Count() > 1 {
		for _, size := range nodes.Sizes() {
			b.node = max(b.node, leastTraffic(s.Problem, nodes.Count(), size, nodes.Size(home)))
		}
	}
	return b
}

// leastTraffic returns the bytes that must cross, in one direction, the edge of one of several
// groups of ranks: one of the given size, or the root's.
func leastTraffic(p schedule.Problem, groups, size, rootSize int) units.Bytes {
	switch p.Collective.Even() {
	case schedule.Allreduce:
		// Each element needs 2(groups-1) transfers, as gossip does, and some group makes its share of them.
		return 2*p.Size - (2*p.Size+units.Bytes(groups)-1)/units.Bytes(groups)
	case schedule.Gather, schedule.Scatter:
		return p.Size * units.Bytes(p.Ranks-rootSize)
	case schedule.Allgather, schedule.ReduceScatter:
		return p.Size * units.Bytes(p.Ranks-size)
	case schedule.Alltoall:
		return p.Size * units.Bytes(size*(p.Ranks-size))
	default:
		return p.Size
	}
}

// checkBound fails if a schedule does with less than the lower bound.
func checkBound(p *Plan) error {
	s := p.schedule
	byRank, byNode := make([][2]units.Bytes, s.Ranks), make([][2]units.Bytes, s.Ranks)
	eachOp(p, func(r program.Rank, op program.Op) {
		if byRank[r][op.Kind] += op.Bytes; s.NodeOf[r] != s.NodeOf[op.Peer] {
			byNode[s.NodeOf[r]][op.Kind] += op.Bytes
		}
	})
	var rank, node units.Bytes
	for i := range byRank {
		rank, node = max(rank, byRank[i][0], byRank[i][1]), max(node, byNode[i][0], byNode[i][1])
	}
	if least := boundOf(p); rank < least.rank || node < least.node {
		return fmt.Errorf("the busiest rank moves %d bytes and the busiest node %d, which is below the bound %+v", rank, node, least)
	}
	return nil
}
