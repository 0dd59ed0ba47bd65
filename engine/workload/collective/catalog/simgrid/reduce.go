package simgrid

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog/ompi"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

func reduce() entries {
	return withSelectors(schedule.Reduce, mpichAlways(schedule.Reduce, "mvapich2_two_level"), entries{
		{Name: "default", Like: "flat", Help: "All receives together", Build: defaultReduce},
		{Name: "flat_tree", Like: "flat", Help: "One rank at a time, the highest first", Build: pattern.FlatReduce},
		{Name: "ompi_basic_linear", Like: "flat", Help: "The same as flat_tree", Build: pattern.FlatReduce},
		{Name: "binomial", Like: "binomial", Help: "The nearest child first, one at a time", Build: catalog.CopyAll(binomialReduce)},
		{Name: "ompi_binomial", Like: "binomial", Help: "In 1 KiB segments for middling sizes", Build: func(c call) {
			ompi.TreeReduce(c, tree.Binomial(c.N), c.Whole(binomialSegment(c)))
		}},
		{Name: "mvapich2_knomial", Like: "knomial", Help: "Radix 4, with all receives together", Build: knomialReduce},
		{Name: "NTSL", Like: "pipeline", Help: "8 KiB segments that are all posted at once; a partial one goes through default", Build: catalog.CopyAll(chainReduce)},
		{Name: "ompi_pipeline", Like: "pipeline", Help: "Segments of 1, 32 or 64 KiB, by ranks and size", Build: func(c call) {
			ompi.TreeReduce(c, tree.Chain(c.N), c.Whole(chainSegment(c)))
		}},
		{Name: "ompi_chain", Like: "chains", Help: "p/2 chains, at most 32; 64 KiB segments", Build: func(c call) {
			ompi.TreeReduce(c, tree.Chains(c.N, min(c.N/2, ompi.MaxFanout)), c.Whole(64*units.KiB))
		}},
		{Name: "ompi_binary", Like: "kary", Help: "Odd ranks on one side, and even ranks on the other; 32 KiB segments", Build: func(c call) {
			ompi.TreeReduce(c, tree.Interleaved(c.N), c.Whole(32*units.KiB))
		}},
		{Name: "ompi_in_order_binary", Like: "kary", Help: "Ends at the last rank, which sends to the root", Build: func(c call) { ompi.InOrderReduce(c, 0) }},
		{Name: "scatter_gather", Like: "rabenseifner", Help: "Pads the vector to one element for each rank", Build: catalog.CopyAll(func(c call) {
			pattern.Rabenseifner{Radix: 2, Split: pattern.LastBlock}.Reduce(c.Padded(max(c.Count(), c.N)))
		})},
		{Name: "rab", Like: "rabenseifner", Help: "Ranks go on exchanging after they have passed their data on", Build: func(c call) {
			a := pattern.Original()
			a.KeepsExchanging = true
			a.Reduce(c)
		}},
		{Name: "mvapich2_two_level", Like: "two_level", Help: "In nodes and then among leaders, each by MPICH's rule", Build: twoLevelReduce(mpichReduceBySize, mpichReduceBySize)},
		{Name: "arrival_pattern_aware", Like: "pipeline", Help: "Ranks report to rank 0, which chains them behind a list; 8 KiB segments", Build: arrivalReduce},
	})
}

func defaultReduce(c call) {
	c.RootCopy(c.Bytes)
	pattern.TreeReduce(c, tree.Flat(c.N, c.Root), pattern.Together())
}

func binomialReduce(c call) { pattern.TreeReduce(c.FromRoot(), tree.Binomial(c.N), pattern.Blocking()) }

func knomialReduce(c call) {
	c.Copy(c.Bytes)
	pattern.TreeReduce(c.FromRoot(), tree.KnomialByLevel(c.N, 4).Reversed(), pattern.Together())
}

func chainReduce(c call) {
	body, rest := wholeSegments(c)
	flow := pattern.Flow{Segment: c.Whole(segment), Batch: 1, Ahead: pattern.All, Async: true}
	pattern.TreeReduce(c.Part(body).FromRoot(), tree.Chain(c.N), flow)
	if rest.Len > 0 {
		fallBack(c.Part(rest), schedule.Reduce, "default", "for a partial last segment")
	}
}

func binomialSegment(c call) units.Bytes {
	small := c.Bytes < 2*units.KiB || c.N < 8 && c.Bytes < 20*units.KiB
	if !small && float64(c.N) > (line{0.6016 / 1024, 1.3496}).ranksAt(c) {
		return units.KiB
	}
	return 0
}

func chainSegment(c call) units.Bytes {
	switch ranks := float64(c.N); {
	case ranks > line{0.0410 / 1024, 9.7128}.ranksAt(c):
		return units.KiB
	case ranks > line{0.0033 / 1024, 1.6761}.ranksAt(c):
		return 32 * units.KiB
	default:
		return 64 * units.KiB
	}
}

func twoLevelReduce(between, inside pattern.Algorithm) pattern.Algorithm {
	return func(c call) {
		nodes := c.Nodes()
		levels := pattern.TwoLevel{Nodes: nodes, In: inside, Between: between}
		if nodes.Count() == 1 {
			if c.Bytes > 2*units.KiB {
				fallBack(c, schedule.Reduce, "mvapich2_knomial", "above 2 KiB on one node")
				return
			}
			levels.In = pattern.FlatReduce
		}
		levels.Reduce()
		c.SendAll("to the root", nodes.RootLeader(), c.Root)
	}
}

func reduceScatter() entries {
	return withSelectors(schedule.ReduceScatter, mpichReduceScatter, entries{
		{Name: "default", Like: "reduce_then_scatter", Help: "Both flat; mpich for blocks that differ in size", Build: func(c call) {
			if c.Uneven() {
				mpichReduceScatter(c)
				return
			}
			defaultReduce(c.AsVector())
			defaultScatter(c)
		}},
		borrowed(schedule.ReduceScatter, "ompi_basic_recursivehalving", "recursive_halving"),
		borrowed(schedule.ReduceScatter, "ompi_butterfly", "butterfly"),
		borrowed(schedule.ReduceScatter, "ompi_ring", "ring"),
		{
			Name: "mpich_noncomm", Like: "butterfly", Help: "Radix 2, on a reordered copy", Needs: catalog.PowerOfTwo().Else("ompi_butterfly"),
			Build: ompi.Staged(func(c call) { pattern.NearReduceScatter(c, 2) }),
		},
		{Name: "mpich_pair", Like: "shift", Help: "One Sendrecv at a time", Build: catalog.CopyOwn(pattern.Direct{Batch: 1}.ReduceScatter)},
		{Name: "mpich_rdb", Like: "recursive_doubling", Help: "With catch-up sends unless the ranks are a power of two", Build: ompi.Staged(pattern.DoublingReduceScatter)},
	})
}
