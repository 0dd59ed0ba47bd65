package ompi

import (
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

func allgather() entries {
	const collective = schedule.Allgather
	ring := catalog.CopyOwn(pattern.Ring{}.Allgather)
	return entries{
		selector(collective),
		{Name: "linear", Like: "gather_bcast", Help: "Each by the fixed rules", Build: func(c call) {
			byFixedRules(schedule.Gather)(c)
			byFixedRules(schedule.Bcast)(c.AsVector())
		}},
		{Name: "bruck", Like: "bruck", Help: "Radix 2", Build: catalog.CopyOwn(pattern.RotatedBruckAllgather)},
		{Name: "recursive_doubling", Like: "recursive_doubling", Help: "bruck unless the ranks are a power of two", Build: unless(collective,
			func(c call) bool { return !pattern.IsPowerOfTwo(c.N) }, "bruck", "where the ranks are no power of two", catalog.CopyOwn(pattern.DoublingAllgather))},
		{Name: "ring", Like: "ring", Help: "One Sendrecv at a time", Build: ring},
		{Name: "neighbor", Like: "neighbor", Help: "ring for an odd number of ranks", Build: unless(collective,
			func(c call) bool { return c.N%2 == 1 }, "ring", "for an odd number of ranks", catalog.CopyOwn(pattern.NeighborExchange))},
		{Name: "two_proc", Like: "ring", Help: "One exchange", Needs: catalog.TwoRanks().Else("bruck"), Build: ring},
		{Name: "sparbit", Like: "sparbit", Help: "One message for each block", Build: catalog.CopyOwn(pattern.Sparbit)},
	}
}

func alltoall() entries {
	linear := func(c call, inFlight int) {
		c.CopyOwn()
		pattern.Direct{Order: pattern.ShiftDown, Batch: inFlight, Sliding: true}.Alltoall(c)
	}
	shift := func(c call) {
		pattern.Direct{Batch: 1}.Alltoall(c)
		c.CopyOwn()
	}
	return entries{
		selector(schedule.Alltoall),
		{Name: "linear", Aliases: []string{"basic_linear"}, Like: "linear", Help: "To r - 1, r - 2, ...", Build: func(c call) { linear(c, pattern.All) }},
		{Name: "pairwise", Like: "shift", Help: "A shift in spite of its name, one Sendrecv at a time", Build: shift},
		{Name: "modified_bruck", Aliases: []string{"bruck"}, Like: "bruck", Help: "Radix 2", Build: pattern.RotatedBruckAlltoall},
		{Name: "linear_sync", Like: "linear", Help: "linear, where the window is max_requests", Knobs: catalog.Window, Build: func(c call) {
			linear(c, c.Window(pattern.All))
		}},
		{Name: "two_proc", Like: "shift", Help: "One exchange", Needs: catalog.TwoRanks().Else("pairwise"), Build: shift},
	}
}

// Staged wraps a reduce-scatter that works in a copy of the input, and copies its result out.
func Staged(algorithm pattern.Algorithm) pattern.Algorithm {
	return func(c call) {
		c.Copy(c.Bytes)
		algorithm(c)
		c.CopyOwn()
	}
}

func reduceScatter() entries {
	reduceThen := func(scatter pattern.Algorithm) pattern.Algorithm {
		return func(c call) {
			byFixedRules(schedule.Reduce)(c.AsVector())
			scatter(c)
		}
	}
	return entries{
		selector(schedule.ReduceScatter),
		{
			Name: "non-overlapping", Like: "reduce_then_scatter", Help: "A reduce by the fixed rules, then a flat scatter",
			Build: reduceThen(func(c call) { pattern.FlatScatter(c, 1) }),
		},
		{Name: "recursive_halving", Like: "recursive_halving", Help: "Extra even ranks fold into their odd neighbours", Build: Staged(func(c call) {
			pattern.RecursiveReduceScatter(c, 2, pattern.OddStays)
		})},
		{Name: "ring", Like: "ring", Help: "With one receive ahead", Build: Staged(pattern.Ring{Ahead: 1}.ReduceScatter)},
		{Name: "butterfly", Like: "butterfly", Help: "Ends with a swap with the bit-reversed rank", Build: catalog.CopyAll(pattern.MirroredReduceScatter)},
		{
			Name: "basic_linear", Like: "reduce_then_scatter", Help: "Of reduce_scatter_block: each by the fixed rules",
			Build: reduceThen(byFixedRules(schedule.Scatter)),
		},
		{Name: "recursive_doubling", Like: "recursive_doubling", Help: "Of reduce_scatter_block", Build: Staged(pattern.DoublingReduceScatter)},
	}
}

// BinomialGather receives with blocking calls, the nearest child first. A root other than rank 0 then rotates the result.
func BinomialGather(c call) {
	c.CopyOwn()
	pattern.TreeGather(c.FromRoot(), tree.Binomial(c.N), 1)
	if c.Root != 0 {
		c.RootCopy(c.Bytes)
	}
}

// BinomialScatter is the reverse, along a tree that gives the order of the children.
func BinomialScatter(c call, t *tree.Tree) {
	if c.Root != 0 {
		c.RootCopy(c.Bytes)
	}
	pattern.TreeScatter(c.FromRoot(), t, 1)
	c.CopyOwn()
}

func gather() entries {
	return entries{
		selector(schedule.Gather),
		{Name: "basic_linear", Aliases: []string{"linear"}, Like: "flat", Help: "One rank at a time", Build: func(c call) { pattern.FlatGather(c, 1) }},
		{Name: "binomial", Like: "binomial", Help: "The nearest child first", Build: BinomialGather},
		{Name: "linear_sync", Like: "synchronized", Help: "The segment size is that of the first part", Knobs: segment, Build: func(c call) {
			pattern.SynchronizedGather(c, c.Segment(0))
		}},
	}
}

func scatter() entries {
	return entries{
		selector(schedule.Scatter),
		{Name: "basic_linear", Aliases: []string{"linear"}, Like: "flat", Help: "One rank at a time", Build: func(c call) { pattern.FlatScatter(c, 1) }},
		{Name: "binomial", Like: "binomial", Help: "The farthest child first", Build: func(c call) { BinomialScatter(c, tree.BinomialFarFirst(c.N)) }},
		{Name: "linear_nb", Like: "flat", Help: "All sends together", Build: func(c call) { pattern.FlatScatter(c, pattern.All) }},
	}
}
