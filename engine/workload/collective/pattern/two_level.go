package pattern

import "github.com/toruscope/toruscope/engine/workload/collective/schedule"

// TwoLevel runs a collective among one leader of each node, between a phase that collects the
// data inside the nodes and one that hands the result out there. Where the collective has a root,
// it must lead its node, or else the caller moves the data between the two.
type TwoLevel struct {
	Nodes            schedule.Nodes
	In, Between, Out Algorithm
}

// Allreduce is a reduce in nodes, an allreduce among leaders and a bcast in nodes.
func (t TwoLevel) Allreduce() {
	t.Reduce()
	t.Nodes.Inside("bcast in node", t.Out)
}

// Reduce is a reduce in nodes and then among leaders.
func (t TwoLevel) Reduce() {
	t.Nodes.Inside("reduce in node", t.In)
	t.between()
}

// Bcast is a bcast among leaders and then in nodes.
func (t TwoLevel) Bcast() {
	t.between()
	t.Nodes.Inside("bcast in node", t.Out)
}

// Gather is a gather in nodes and then among leaders.
func (t TwoLevel) Gather() {
	t.Nodes.Inside("gather in node", t.In)
	t.between()
}

// Scatter is a scatter among leaders and then in nodes.
func (t TwoLevel) Scatter() {
	t.between()
	t.Nodes.Inside("scatter in node", t.Out)
}

// Allgather is a gather in nodes, an allgather among leaders and a bcast in nodes.
func (t TwoLevel) Allgather() {
	t.Gather()
	t.Nodes.Whole().Inside("bcast in node", t.Out)
}

// ReduceScatter is a reduce in nodes, a reduce-scatter among leaders and a scatter in nodes.
func (t TwoLevel) ReduceScatter() {
	t.Nodes.Whole().Inside("reduce in node", t.In)
	t.Scatter()
}

func (t TwoLevel) between() {
	if t.Nodes.Count() > 1 {
		t.Between(t.Nodes.Leaders())
	}
}
