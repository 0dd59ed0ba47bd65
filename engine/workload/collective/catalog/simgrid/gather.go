package simgrid

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog/ompi"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

func gather() entries {
	const collective = schedule.Gather
	return withSelectors(collective, mpichAlways(collective, "ompi_binomial"), entries{
		{Name: "default", Like: "flat", Help: "All receives together", Build: defaultGather},
		borrowed(collective, "ompi_basic_linear", "basic_linear"),
		borrowed(collective, "ompi_binomial", "binomial"),
		{Name: "ompi_linear_sync", Like: "synchronized", Help: "The first part is 1 KiB, or 32 KiB of a block over 90 KiB", Build: func(c call) {
			first := units.KiB
			if c.Size > 90*units.KiB {
				first = 32 * units.KiB
			}
			pattern.SynchronizedGather(c, c.Whole(first))
		}},
		{Name: "mvapich2_two_level", Like: "two_level", Help: "Binomial in nodes, then flat among leaders", Build: func(c call) {
			nodes, batch := c.Nodes(), pattern.All // of gatherv
			if nodes.Even() {
				batch = 1
			}
			pattern.TwoLevel{Nodes: nodes, In: ompi.BinomialGather, Between: func(c call) { pattern.FlatGather(c, batch) }}.Gather()
			c.SendAll("to the root", nodes.RootLeader(), c.Root)
		}},
	})
}

func scatter() entries {
	const collective = schedule.Scatter
	return withSelectors(collective, mpichAlways(collective, "ompi_binomial"), entries{
		{Name: "default", Like: "flat", Help: "All sends together", Build: defaultScatter},
		borrowed(collective, "ompi_basic_linear", "basic_linear"),
		borrowed(collective, "ompi_linear_nb", "linear_nb"),
		{Name: "ompi_binomial", Like: "binomial", Help: "The nearest child first", Build: binomialScatter},
		{
			Name: "mvapich2_two_level_direct", Like: "two_level", Help: "Flat among leaders, then binomial in nodes",
			Build: twoLevelScatter(func(c call) { pattern.FlatScatter(c, 1) }, binomialScatter),
		},
		{Name: "mvapich2_two_level_binomial", Like: "two_level", Help: "Binomial at both levels", Build: twoLevelScatter(binomialScatter, binomialScatter)},
	})
}

func defaultGather(c call)   { pattern.FlatGather(c, pattern.All) }
func defaultScatter(c call)  { pattern.FlatScatter(c, pattern.All) }
func binomialScatter(c call) { ompi.BinomialScatter(c, tree.Binomial(c.N)) }

func twoLevelScatter(between, inside pattern.Algorithm) pattern.Algorithm {
	return func(c call) {
		levels := pattern.TwoLevel{Nodes: c.Nodes(), Between: between, Out: inside}
		if levels.Nodes.Count() == 1 {
			fallBack(c, schedule.Scatter, "ompi_basic_linear", "on one node")
			return
		}
		if !levels.Nodes.Even() {
			c.Note("The nodes hold different numbers of ranks, so the scatter among leaders is a flat scatterv, as in SimGrid.")
			levels.Between = defaultScatter
		}
		c.SendAll("from the root", c.Root, levels.Nodes.RootLeader())
		levels.Scatter()
	}
}
