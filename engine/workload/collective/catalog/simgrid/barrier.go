package simgrid

import (
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

func barrier() entries {
	const collective = schedule.Barrier
	bruck := borrowed(collective, "ompi_bruck", "bruck")
	twoProcs := borrowed(collective, "ompi_two_procs", "two_proc")
	twoProcs.Needs.Instead = bruck.Name
	return withSelectors(collective, mpichAlways(collective, bruck.Name), entries{
		borrowed(collective, "default", "linear"),
		borrowed(collective, "ompi_basic_linear", "linear"),
		borrowed(collective, "ompi_tree", "tree"),
		bruck,
		borrowed(collective, "ompi_recursivedoubling", "recursive_doubling"),
		borrowed(collective, "mvapich2_pair", "recursive_doubling"),
		twoProcs,
		borrowed(collective, "ompi_doublering", "double_ring"),
		{Name: "mpich_smp", Like: "two_level", Help: "Dissemination in nodes and among leaders, then a 1-byte bcast in nodes", Build: func(c call) {
			release := func(c call) { binomialBcast(c.Typed(1).Padded(1)) }
			pattern.TwoLevel{Nodes: c.Nodes(), In: bruck.Build, Between: bruck.Build, Out: release}.Allreduce()
		}},
	})
}
