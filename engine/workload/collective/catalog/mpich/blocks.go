package mpich

import (
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog/ompi"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// throttle is MPIR_CVAR_ALLTOALL_THROTTLE.
const throttle = 32

func allgather() entries {
	bruck := func(c call, radix int) {
		c.CopyOwn()
		pattern.BruckAllgather(c, radix)
		c.Copy(c.Bytes)
	}
	return entries{
		selector(schedule.Allgather),
		{Name: "brucks", Like: "bruck", Help: "Radix 2", Build: func(c call) { bruck(c, 2) }},
		{Name: "k_brucks", Like: "bruck", Help: "At any radix", Knobs: catalog.Radix, Build: func(c call) { bruck(c, c.Radix(defaultRadix)) }},
		{
			Name: "recursive_doubling", Like: "recursive_doubling", Help: "The nearest peer first",
			Needs: catalog.PowerOfTwo().Else("brucks"), Build: catalog.CopyOwn(pattern.DoublingAllgather),
		},
		{Name: "ring", Like: "ring", Help: "One Sendrecv at a time", Build: catalog.CopyOwn(pattern.Ring{}.Allgather)},
	}
}

func alltoall() entries {
	// The buffer is rotated once before the exchange, and then both rotated and reversed.
	bruck := func(c call, radix int) {
		c.Copy(c.Block(0).Len)
		pattern.BruckAlltoall(c, radix, 2)
		c.Copy(2 * c.Block(0).Len)
	}
	return entries{
		selector(schedule.Alltoall),
		{Name: "brucks", Like: "bruck", Help: "Radix 2", Build: func(c call) { bruck(c, 2) }},
		{Name: "k_brucks", Like: "bruck", Help: "At any radix", Knobs: catalog.Radix, Build: func(c call) { bruck(c, c.Radix(defaultRadix)) }},
		{Name: "pairwise", Like: "pairwise", Help: "A shift unless the ranks are a power of two", Build: catalog.CopyOwn(func(c call) {
			exchange := pattern.Direct{Batch: 1}
			if pattern.IsPowerOfTwo(c.N) {
				exchange.Order = pattern.Xor
			}
			exchange.Alltoall(c)
		})},
		{Name: "scattered", Like: "linear", Help: "From itself downward, 32 ranks at a time by default", Knobs: catalog.Window, Build: func(c call) {
			c.CopyOwn()
			pattern.Direct{Order: pattern.ShiftDown, Batch: c.Window(throttle), OwnTurn: true}.Alltoall(c)
		}},
	}
}

func reduceScatter() entries {
	return entries{
		selector(schedule.ReduceScatter),
		{Name: "recursive_halving", Like: "recursive_halving", Help: "Extra even ranks fold into their odd neighbours", Build: ompi.Staged(func(c call) {
			pattern.RecursiveReduceScatter(c, 2, pattern.OddStays)
		})},
		{Name: "pairwise", Like: "shift", Help: "One Sendrecv at a time", Build: catalog.CopyOwn(pattern.Direct{Batch: 1}.ReduceScatter)},
		{
			Name: "recursive_doubling", Like: "recursive_doubling", Help: "With catch-up sends unless the ranks are a power of two",
			Build: ompi.Staged(pattern.DoublingReduceScatter),
		},
		{
			Name: "noncommutative", Like: "butterfly", Help: "Radix 2, on a reordered copy", Needs: catalog.PowerOfTwo().Else("recursive_doubling"),
			Build: ompi.Staged(func(c call) { pattern.NearReduceScatter(c, 2) }),
		},
	}
}

func gather() entries {
	return entries{selector(schedule.Gather), {Name: "binomial", Like: "binomial", Help: "The nearest child first", Build: ompi.BinomialGather}}
}

func scatter() entries {
	return entries{selector(schedule.Scatter), {Name: "binomial", Like: "binomial", Help: "The farthest child first", Build: func(c call) {
		ompi.BinomialScatter(c, tree.BinomialFarFirst(c.N))
	}}}
}
