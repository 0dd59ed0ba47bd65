package mpich

import (
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// hasTwoLevels reports whether there are several nodes, of which one at least holds several ranks.
func hasTwoLevels(c call) bool {
	nodes := c.Nodes().Count()
	return 1 < nodes && nodes < c.N
}

// nodeRule returns the two-level algorithm that the ch4 device chooses, or "" if it leaves the call to flatRule.
func nodeRule(collective schedule.Collective, c call) string {
	switch {
	case collective == schedule.Reduce && c.Bytes > shortReduce && hasTwoLevels(c):
		return "composition_alpha"
	case collective == schedule.Bcast && !bcastsByNode(c):
		return ""
	case collective == schedule.Allreduce, collective == schedule.Reduce, collective == schedule.Bcast, collective == schedule.Barrier:
		if hasTwoLevels(c) {
			return "smp"
		}
	}
	return ""
}

// twoLevel returns an entry that needs two levels, and offers another where there is one.
func twoLevel(name, help, instead string, build pattern.Algorithm) catalog.Entry {
	needs := catalog.Need{Text: "several nodes, and several ranks on one of them", Holds: hasTwoLevels, Instead: instead}
	return catalog.Entry{Name: name, Like: "two_level", Help: help, Needs: needs, Build: build}
}

func smpAllreduce(c call) {
	pattern.TwoLevel{
		Nodes: c.Nodes(), In: byFlatRule(schedule.Reduce), Between: byFlatRule(schedule.Allreduce), Out: byFlatRule(schedule.Bcast),
	}.Allreduce()
}

func smpBarrier(c call) {
	barrier := byFlatRule(schedule.Barrier)
	release := func(c call) { byFlatRule(schedule.Bcast)(c.Typed(1).Padded(1)) }
	pattern.TwoLevel{Nodes: c.Nodes(), In: barrier, Between: barrier, Out: release}.Allreduce()
}

func isShortBcast(c call) bool { return c.N < fewRanks || c.Bytes < shortBcast }

func bcastsByNode(c call) bool {
	return isShortBcast(c) || c.Bytes < longBcast && pattern.IsPowerOfTwo(c.N)
}

func smpBcast(c call) {
	nodes, bcast := c.Nodes(), byFlatRule(schedule.Bcast)
	switch {
	case !bcastsByNode(c):
		Library().Choose(c, schedule.Bcast, "scatter_ring_allgather", "MPICH's smp falls back on it for long messages")
	case isShortBcast(c) || nodes.RootLeader() == c.Root:
		c.SendAll("to the leader", c.Root, nodes.RootLeader())
		pattern.TwoLevel{Nodes: nodes, Between: bcast, Out: bcast}.Bcast()
	default:
		insideRootsNode(c, nodes, "bcast in node", bcast)
		bcast(nodes.Leaders())
		nodes.InsideOthers("bcast in node", bcast)
	}
}

// smpReduce leaves the root's node until last, which spares a message from its leader to the root.
func smpReduce(c call) {
	nodes, reduce := c.Nodes(), byFlatRule(schedule.Reduce)
	nodes.InsideOthers("reduce in node", reduce)
	reduce(nodes.Leaders())
	insideRootsNode(c, nodes, "reduce in node", reduce)
}

func alphaReduce(c call) {
	nodes, reduce := c.Nodes(), byFlatRule(schedule.Reduce)
	pattern.TwoLevel{Nodes: nodes, In: reduce, Between: reduce}.Reduce()
	c.SendAll("to the root", nodes.RootLeader(), c.Root)
}

func insideRootsNode(c call, nodes schedule.Nodes, name string, algorithm pattern.Algorithm) {
	node, place := nodes.Locate(c.Root)
	algorithm(c.Named(name).Split(1, nodes.Size(node), func(_, m int) int { return nodes.Member(node, m) }).Rooted(place))
}
