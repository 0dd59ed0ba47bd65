package mpich

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// ringSegment is MPIR_CVAR_ALLGATHERV_PIPELINE_MSG_SIZE, since the ring allreduce ends with an allgatherv.
const ringSegment = 32 * units.KiB

func proxied(proxy pattern.Proxy) pattern.Algorithm {
	return catalog.CopyAll(func(c call) { pattern.ProxiedAllreduce(c, c.Radix(defaultRadix), proxy) })
}

// halving runs one of Rabenseifner's algorithms, or another where some rank's part would be empty.
func halving(collective schedule.Collective, other string, algorithm pattern.Algorithm) pattern.Algorithm {
	return func(c call) {
		if tooShortToHalve(c) {
			Library().Choose(c, collective, other, "MPICH falls back on it for a vector too short to split")
		} else {
			catalog.CopyAll(algorithm)(c)
		}
	}
}

func allreduce() entries {
	const collective = schedule.Allreduce
	return entries{
		selector(collective),
		{Name: "recursive_doubling", Like: "recursive_doubling", Help: "Extra even ranks fold into their odd neighbours", Build: catalog.CopyAll(func(c call) {
			pattern.RecursiveAllreduce(c, 2, pattern.OddStays)
		})},
		{
			Name: "recexch", Like: "knomial", Help: "Among a power of the radix; the lowest ranks fold into their neighbours",
			Knobs: catalog.Radix, Build: proxied(pattern.NeighborProxies),
		},
		{
			Name: "recursive_multiplying", Like: "knomial", Help: "Among a power of the radix; the highest ranks fold into the lowest",
			Knobs: catalog.Radix, Build: proxied(pattern.LowestProxies),
		},
		{
			Name: "reduce_scatter_allgather", Like: "rabenseifner", Help: "recursive_doubling for a very short vector",
			Build: halving(collective, "recursive_doubling", pattern.Rabenseifner{Radix: 2, Fold: pattern.OddStays, Split: pattern.FirstBlocks}.Allreduce),
		},
		{Name: "ring", Like: "ring", Help: "The allgather goes in segments of 32 KiB", Build: catalog.CopyAll(func(c call) {
			c = c.ShortLast()
			pattern.Ring{}.ReduceScatter(c)
			pattern.SegmentedRingAllgather(c, c.Whole(ringSegment))
		})},
		twoLevel("smp", "A reduce in nodes, an allreduce among leaders and a bcast in nodes, each by the rules", "recursive_doubling", smpAllreduce),
	}
}

func reduce() entries {
	return entries{
		selector(schedule.Reduce),
		{Name: "binomial", Like: "binomial", Help: "The nearest child first, one at a time", Build: catalog.CopyAll(func(c call) {
			pattern.TreeReduce(c.FromRoot(), tree.Binomial(c.N), pattern.Blocking())
		})},
		{
			Name: "reduce_scatter_gather", Like: "rabenseifner", Help: "binomial for a very short vector",
			Build: halving(schedule.Reduce, "binomial", pattern.Rabenseifner{Radix: 2, Split: pattern.FirstBlocks}.Reduce),
		},
		twoLevel("smp", "In the other nodes, among leaders, and then in the root's node", "binomial", smpReduce),
		twoLevel("composition_alpha", "Of the ch4 device: in all nodes, among leaders, and then to the root", "binomial", alphaReduce),
	}
}

func bcast() entries {
	whole := func(shape func(n, k int) *tree.Tree) pattern.Algorithm {
		return func(c call) { pattern.TreeBcast(c.FromRoot(), shape(c.N, c.Radix(defaultRadix)), pattern.Together()) }
	}
	pipelined := func(c call, t *tree.Tree) {
		c = c.Typed(1)
		pattern.TreeBcast(c.FromRoot(), t, pattern.Flow{Segment: c.Segment(0), Batch: pattern.All, Ahead: pattern.All, Async: true})
	}
	return entries{
		selector(schedule.Bcast),
		{Name: "binomial", Like: "binomial", Help: "The farthest child first, one send at a time", Build: func(c call) {
			pattern.TreeBcast(c.FromRoot(), tree.BinomialFarFirst(c.N), pattern.Blocking())
		}},
		{Name: "tree", Like: "kary", Help: "A rank's sends go together", Knobs: catalog.Radix, Build: whole(tree.Heap)},
		{
			Name: "tree_knomial_2", Like: "knomial", Help: "tree with the tree_type knomial_2: the farthest child first", Knobs: catalog.Radix,
			Build: whole(func(n, k int) *tree.Tree { return tree.Knomial(n, k).Reversed() }),
		},
		{Name: "pipelined_tree", Like: "kary", Help: "With all receives posted first", Knobs: catalog.Radix | catalog.Segment, Build: func(c call) {
			pipelined(c, tree.Heap(c.N, c.Radix(defaultRadix)))
		}},
		{Name: "pipelined_chain", Like: "pipeline", Help: "pipelined_tree with k = 1", Knobs: catalog.Segment, Build: func(c call) {
			pipelined(c, tree.Chain(c.N))
		}},
		{Name: "scatter_recursive_doubling_allgather", Like: "scatter_doubling", Help: "Cuts bytes, not elements", Build: func(c call) {
			pattern.ScatterAllgather(c.Typed(1), pattern.DoublingAllgather)
		}},
		{Name: "scatter_ring_allgather", Like: "scatter_ring", Help: "Cuts bytes, not elements", Build: func(c call) {
			pattern.ScatterAllgather(c.Typed(1), pattern.Ring{}.Allgather)
		}},
		twoLevel("smp", "Among leaders and in nodes, each by the rules; scatter_ring_allgather for long messages", "binomial", smpBcast),
	}
}

func barrier() entries {
	return entries{
		selector(schedule.Barrier),
		{Name: "k_dissemination", Like: "dissemination", Help: "With k - 1 signals in the last round too", Knobs: catalog.Radix, Build: func(c call) {
			pattern.FullDissemination(c, c.Radix(defaultRadix))
		}},
		{Name: "recexch", Like: "knomial", Help: "The allreduce of that name, with no data", Knobs: catalog.Radix, Build: func(c call) {
			proxied(pattern.NeighborProxies)(c.Named("barrier"))
		}},
		twoLevel("smp", "Dissemination in nodes and among leaders, then a 1-byte bcast in nodes", "k_dissemination", smpBarrier),
	}
}
