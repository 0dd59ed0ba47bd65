package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// Routes in a fat tree climb and then descend, so one lane cannot deadlock.

// NewFatTree routes SST/macro's fat tree. Packets are sprayed unless static is set.
func NewFatTree(m *topology.Machine, p topology.FatTreePlan, static bool) Router {
	r := &fatTree{FatTreePlan: p, m: m, aggDown: p.AggDown(), coreDown: p.CoreDown(), each: nodesEach(m)}
	return (&walker{r, m, "fat_tree", 1}).router(!static)
}

type fatTree struct {
	topology.FatTreePlan
	m                 *topology.Machine
	aggDown, coreDown int
	each              int // nodes on a leaf
}

func (r *fatTree) way(at, to topology.Switch, _ Lane, turn int) (Hop, int) {
	pod := r.m.Layout.Group
	port, stride, ways := 0, 1, r.LeafUp
	switch level := r.m.Layout.Level[at]; {
	case level == 2:
		port, stride, ways = int(pod[to]), r.Pods, r.coreDown/r.Pods
	case level == 1 && pod[at] == pod[to]:
		port, stride, ways = r.AggUp+int(to)%r.Leaves, r.Leaves, r.aggDown/r.Leaves
	case level == 1:
		ways = r.AggUp
	}
	return Hop{Link: r.m.First[at] + topology.Link(port+turn%ways*stride)}, ways
}

// turn uses another digit of the destination at each level, so that all cores are used.
func (r *fatTree) turn(at topology.Switch, t Trip) int {
	n := seat(t.To, t.Dst, r.each)
	if r.m.Layout.Level[at] > 0 {
		return n / r.LeafUp
	}
	return n
}

func (r *fatTree) counter(at, to topology.Switch) (index, counters int) {
	pod := r.m.Layout.Group
	switch level := r.m.Layout.Level[at]; {
	case level == 0:
		return 0, 1
	case level == 2:
		return int(pod[to]), r.Pods
	case pod[at] == pod[to]:
		return int(to) % r.Leaves, r.Leaves + 1
	}
	return r.Leaves, r.Leaves + 1
}

// nodesEach returns the number of nodes on a switch that has any, in a regular machine.
func nodesEach(m *topology.Machine) int {
	first, end := m.NodesOf(m.Hosts[0].Switch)
	return int(end - first)
}

// seat returns the number that node n of switch s had before any switch failed, so that a fault moves no other route.
func seat(s topology.Switch, n topology.Node, each int) int { return int(s)*each + int(n)%each }

// NewTieredTree routes a fat tree of any height as SimGrid does: the destination's number chooses
// the way up, and the source's the cable on the way down.
func NewTieredTree(m *topology.Machine, tiers []topology.Tier) Router {
	r := &tieredTree{m, tiers, topology.TreeLevels(tiers), nodesEach(m)}
	return (&walker{r, m, "fat_tree", 1}).router(false)
}

type tieredTree struct {
	m      *topology.Machine
	tiers  []topology.Tier
	levels []topology.TreeLevel
	each   int
}

// above returns the height of a switch, and whether a leaf is below it.
func (r *tieredTree) above(at, leaf topology.Switch) (int, bool) {
	height := int(r.m.Layout.Level[at])
	here := &r.levels[height]
	return height, (int(at)-here.First)/here.Width == int(leaf)/here.Leaves
}

func (r *tieredTree) way(at, to topology.Switch, _ Lane, turn int) (Hop, int) {
	height, descend := r.above(at, to)
	if !descend {
		ways := r.tiers[height].Up * r.tiers[height].Parallel
		return Hop{Link: r.m.First[at] + topology.Link(turn%ways)}, ways
	}
	t := r.tiers[height-1]
	child := int(to) / r.levels[height-1].Leaves % t.Down
	port := turn%t.Parallel*t.Down + child
	return Hop{Link: r.m.First[at+1] - topology.Link(t.Down*t.Parallel-port)}, t.Parallel
}

func (r *tieredTree) turn(at topology.Switch, t Trip) int {
	height, descend := r.above(at, t.To)
	if descend {
		return seat(r.m.Hosts[t.Src].Switch, t.Src, r.each)
	}
	return seat(t.To, t.Dst, r.each) / r.levels[height].Width
}
