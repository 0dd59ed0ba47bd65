package ompi

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

func allreduce() entries {
	const collective = schedule.Allreduce
	ring := unless(collective, fewerElementsThanRanks, "recursive_doubling", shortVector, func(c call) { SegmentedRing(c, 0) })
	return entries{
		selector(collective),
		{Name: "basic_linear", Aliases: []string{"linear"}, Like: "reduce_bcast", Help: "Both flat", Build: func(c call) {
			pattern.FlatReduce(c)
			pattern.FlatBcast(c)
		}},
		{Name: "nonoverlapping", Like: "reduce_bcast", Help: "Each by the fixed rules", Build: func(c call) {
			byFixedRules(schedule.Reduce)(c)
			byFixedRules(schedule.Bcast)(c)
		}},
		{Name: "recursive_doubling", Like: "recursive_doubling", Help: "Extra even ranks fold into their odd neighbours", Build: catalog.CopyAll(recursiveDoubling)},
		{Name: "ring", Like: "ring", Help: "recursive_doubling for fewer elements than ranks", Build: ring},
		{Name: "segmented_ring", Like: "ring", Help: "The reduce-scatter in passes of one segment of each block", Knobs: segment, Build: func(c call) {
			if size := c.Segment(0); size > 0 && c.Bytes/size >= units.Bytes(c.N) {
				SegmentedRing(c, size)
			} else {
				Library().Choose(c, collective, "ring", "Open MPI falls back on it unless every block holds a segment")
			}
		}},
		{
			Name: "rabenseifner", Like: "rabenseifner", Help: "basic_linear for a very short vector",
			Build: unless(collective, tooShortToHalve, "basic_linear", shortVector, catalog.CopyAll(pattern.Original().Allreduce)),
		},
	}
}

func tooShortToHalve(c call) bool { return c.Count() < pattern.FloorPower(c.N, 2) }

// recursiveDoubling swaps two buffers whenever a rank is the lower of a pair, and so may end in the wrong one.
func recursiveDoubling(c call) {
	pattern.RecursiveAllreduce(c, 2, pattern.OddStays)
	f := pattern.NewFold(c, 2, pattern.OddStays)
	c.Phase("copy", 1, func(s *schedule.Step, r, _ int) {
		if m := f.InCore(r); f.Member(m) == r && bits.OnesCount(uint(f.Core.N-1-m))%2 == 0 {
			s.Copy(c.Bytes)
		}
	})
}

// SegmentedRing is the ring allreduce whose reduce-scatter makes a pass for about each segment of a block.
func SegmentedRing(c call, segment units.Bytes) {
	passes := 1
	if perPass := c.N * int(segment/c.Element); perPass > 0 {
		passes = c.Count() / perPass
		if rest := c.Count() % perPass; rest >= c.N && rest > perPass/2 {
			passes++
		}
	}
	c.Copy(c.Bytes)
	pattern.Ring{Owns: 1, Ahead: 1}.ReduceScatterInPasses(c, passes)
	pattern.Ring{Owns: 1}.Allgather(c)
}

// TreeBcast is Open MPI's bcast along any tree: one receive ahead, and a segment's sends together.
func TreeBcast(c call, t *tree.Tree, segment units.Bytes) {
	pattern.TreeBcast(c.FromRoot(), t, pattern.Flow{Segment: segment, Batch: pattern.All, Ahead: 1})
}

// TreeReduce is its reduce along any tree: two receives in flight, and blocking sends.
func TreeReduce(c call, t *tree.Tree, segment units.Bytes) {
	pattern.TreeReduce(c.FromRoot(), t, pattern.Flow{Segment: segment, Batch: 1, Ahead: 1})
}

// InOrderReduce keeps the order of the operands. Its tree ends at the last rank, which sends to the root.
func InOrderReduce(c call, segment units.Bytes) {
	TreeReduce(c.Rooted(0), tree.PostOrder(c.N), segment)
	c.SendAll("to the root", c.N-1, c.Root)
}

// along returns the algorithm on a tree of one shape, with the user's segment size.
func along(run func(call, *tree.Tree, units.Bytes), shape tree.Shape) pattern.Algorithm {
	return func(c call) { run(c, shape(c.N), c.Segment(0)) }
}

func chainRow(run func(call, *tree.Tree, units.Bytes)) catalog.Entry {
	return catalog.Entry{
		Name: "chain", Like: "chains", Help: "The radix is the fan-out: 4 by default, and at most 32", Knobs: segment | catalog.Radix,
		Build: func(c call) {
			if c.WantRadix > MaxFanout {
				c.Note("Open MPI builds at most %d chains.", MaxFanout)
				c = c.WithRadix(MaxFanout)
			}
			run(c, tree.Chains(c.N, c.Radix(defaultFanout)), c.Segment(0))
		},
	}
}

func bcast() entries {
	scatterThen := func(allgather pattern.Algorithm) pattern.Algorithm {
		return unless(schedule.Bcast, fewerElementsThanRanks, "basic_linear", shortVector, func(c call) { pattern.ScatterAllgather(c, allgather) })
	}
	halfTooShort := func(c call) bool { return c.Elements(c.Count()/2) < max(c.Segment(0), 1) }
	return entries{
		selector(schedule.Bcast),
		{Name: "basic_linear", Aliases: []string{"linear"}, Like: "flat", Help: "All sends together", Build: pattern.FlatBcast},
		chainRow(TreeBcast),
		{Name: "pipeline", Like: "pipeline", Help: "From the root on", Knobs: segment, Build: along(TreeBcast, tree.Chain)},
		{
			Name: "split_binary_tree", Like: "split_binary", Help: "pipeline if a half is under one segment", Knobs: segment,
			Build: unless(schedule.Bcast, halfTooShort, "pipeline", shortVector, func(c call) { pattern.SplitBinaryBcast(c, c.Segment(0)) }),
		},
		{Name: "binary_tree", Like: "kary", Help: "Odd ranks on one side, and even ranks on the other", Knobs: segment, Build: along(TreeBcast, tree.Interleaved)},
		{Name: "binomial", Like: "binomial", Help: "The distance doubles, and a rank's sends go together", Knobs: segment, Build: along(TreeBcast, tree.Doubling)},
		{Name: "knomial", Like: "knomial", Help: "Radix 4 by default", Knobs: segment | catalog.Radix, Build: func(c call) {
			TreeBcast(c, tree.KnomialByLevel(c.N, c.Radix(defaultFanout)), c.Segment(0))
		}},
		{Name: "scatter_allgather", Like: "scatter_doubling", Help: "basic_linear for fewer elements than ranks", Build: scatterThen(pattern.DoublingAllgather)},
		{Name: "scatter_allgather_ring", Like: "scatter_ring", Help: "basic_linear for fewer elements than ranks", Build: scatterThen(pattern.Ring{}.Allgather)},
	}
}

func reduce() entries {
	return entries{
		selector(schedule.Reduce),
		{Name: "linear", Aliases: []string{"basic_linear"}, Like: "flat", Help: "One rank at a time, the highest first", Build: pattern.FlatReduce},
		chainRow(TreeReduce),
		{Name: "pipeline", Like: "pipeline", Help: "Towards the root", Knobs: segment, Build: along(TreeReduce, tree.Chain)},
		{Name: "binary", Like: "kary", Help: "Odd ranks on one side, and even ranks on the other", Knobs: segment, Build: along(TreeReduce, tree.Interleaved)},
		{Name: "binomial", Like: "binomial", Help: "The nearest child first", Knobs: segment, Build: along(TreeReduce, tree.Binomial)},
		{Name: "in-order_binary", Like: "kary", Help: "Ends at the last rank, which sends to the root", Knobs: segment, Build: func(c call) {
			InOrderReduce(c, c.Segment(0))
		}},
		{
			Name: "rabenseifner", Like: "rabenseifner", Help: "linear for a very short vector",
			Build: unless(schedule.Reduce, tooShortToHalve, "linear", shortVector, catalog.CopyAll(pattern.Original().Reduce)),
		},
	}
}

func barrier() entries {
	bruck := func(c call) { pattern.Dissemination(c, 2, pattern.Up) }
	return entries{
		selector(schedule.Barrier),
		{Name: "linear", Like: "flat", Help: "Through rank 0", Build: pattern.FlatBarrier},
		{Name: "double_ring", Like: "double_ring", Help: "From rank 0 upward", Build: pattern.TokenRing},
		{Name: "recursive_doubling", Like: "recursive_doubling", Help: "Ranks beyond a power of two report to the lowest", Build: pattern.DoublingBarrier},
		{Name: "bruck", Like: "dissemination", Help: "Signals r + 1, r + 2, r + 4, ...", Build: bruck},
		{Name: "two_proc", Like: "dissemination", Help: "One exchange", Needs: catalog.TwoRanks().Else("bruck"), Build: bruck},
		{Name: "tree", Like: "tree", Help: "Binomial, with blocking calls", Build: func(c call) { pattern.TreeBarrier(c, tree.Binomial(c.N), 1) }},
	}
}
