package ucc

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

func allgather() entries {
	linear := func(c call, inFlight int) { pattern.Direct{Batch: inFlight, Sliding: true}.Allgather(c) }
	rows := entries{
		{Name: "knomial", Like: "knomial", Help: "The team's radix by default", Knobs: teamRadix, Build: func(c call) {
			pattern.RecursiveAllgather(c, c.Radix(catalog.TeamRadix(c)))
		}},
		{Name: "ring", Like: "ring", Help: "With the ranks in the order of their nodes", Build: func(c call) { pattern.Ring{}.Allgather(c.Nodes().InOrder()) }},
		{Name: "neighbor", Like: "neighbor", Help: "p/2 exchanges", Needs: catalog.EvenRanks().Else("ring"), Build: pattern.NeighborExchange},
		{Name: "bruck", Like: "bruck", Help: "Radix 2", Build: pattern.RotatedBruckAllgather},
		{Name: "sparbit", Like: "sparbit", Help: "One message for each block", Build: pattern.Sparbit},
		{Name: "linear", Like: "linear", Help: "To r + 1, r + 2, ..., all at once", Build: func(c call) { linear(c, pattern.All) }},
		{Name: "batched", Like: "linear", Help: "linear, where the window is ALLGATHER_BATCHED_NUM_POSTS", Knobs: catalog.Window, Build: func(c call) {
			linear(c, c.Window(pattern.All))
		}},
	}
	for i := range rows {
		rows[i].Build = catalog.CopyOwn(rows[i].Build)
	}
	help := "knomial below 4 KiB in all, and for GPU memory at one rank per node; else neighbor, or ring for odd or scattered ranks"
	return append(entries{selector(schedule.Allgather, help, teamRadix, chooseAllgather)}, rows...)
}

func chooseAllgather(c call) (name, why string) {
	switch nodes := c.Nodes(); {
	case c.Bytes < 4*units.KiB:
		return "knomial", "below 4 KiB in all"
	case c.OnDevice() && nodes.Count() == c.N:
		return "knomial", "for GPU memory at one rank per node"
	case c.N%2 == 1:
		return "ring", "from 4 KiB in all, for an odd number of ranks"
	case !nodes.Consecutive():
		return "ring", "from 4 KiB in all, where it reorders ranks by node"
	default:
		return "neighbor", "from 4 KiB in all, for an even number of ranks"
	}
}

func alltoall() entries {
	const bruckBelow = 129 // bytes in a block
	return entries{
		selector(schedule.Alltoall, "bruck for blocks of host memory up to 128 bytes, else pairwise", catalog.Memory|catalog.Window, func(c call) (string, string) {
			switch {
			case c.OnDevice():
				return "pairwise", "for GPU memory"
			case c.Size < bruckBelow:
				return "bruck", "for blocks up to 128 bytes"
			default:
				return "pairwise", "for blocks over 128 bytes"
			}
		}),
		{
			Name: "pairwise", Like: "shift", Knobs: catalog.Window, Build: pairwiseAlltoall,
			Help: "To r - i, itself included; all at once, or one at a time past 32 ranks and 66,000 bytes in all",
		},
		{Name: "bruck", Like: "bruck", Help: "Radix 2", Build: func(c call) {
			pattern.BruckAlltoall(c, 2, 1)
			c.Copy(c.Block(0).Len)
		}},
	}
}

func pairwiseAlltoall(c call) {
	inFlight := pattern.All
	if c.Block(0).Len > 66000 && c.N > 32 {
		inFlight = 1
	}
	pattern.Direct{Order: pattern.ShiftDown, Batch: c.Window(inFlight), Sliding: true, Self: true}.Alltoall(c)
}

func reduceScatter() entries {
	return entries{
		selector(schedule.ReduceScatter, "Always ring", 0, always("ring")),
		{Name: "ring", Like: "ring", Help: "Half of each block goes each way round the ring", Build: func(c call) { ringReduceScatter(c.Nodes().InOrder()) }},
		{Name: "knomial", Like: "knomial", Help: "Radix 4 by default", Knobs: radix, Build: func(c call) {
			pattern.RecursiveReduceScatter(c, splitRadix(c, orDefault(c)), pattern.EvenStays)
		}},
	}
}

func ringReduceScatter(c call) {
	if c.Count() > c.N {
		pattern.TwoWayRingReduceScatter(c)
	} else {
		pattern.Ring{}.ReduceScatter(c)
	}
}

func gather() entries {
	return entries{
		selector(schedule.Gather, "Always knomial", radix, always("knomial")),
		{Name: "knomial", Like: "knomial", Help: "Radix 4 by default; one level at a time", Knobs: radix, Build: catalog.CopyOwn(func(c call) {
			pattern.InPlaceGather(c, c.Radix(defaultRadix))
		})},
	}
}

func scatter() entries {
	return entries{
		selector(schedule.Scatter, "Always linear", 0, always("linear")),
		{Name: "linear", Like: "flat", Help: "TL/UCP has no scatter; this is its scatterv, with equal blocks", Build: func(c call) {
			pattern.FlatScatter(c, pattern.All)
		}},
	}
}
