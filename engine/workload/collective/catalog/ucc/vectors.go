package ucc

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

func allreduce() entries {
	return entries{
		selector(schedule.Allreduce, "knomial below 4 KiB, then sra_knomial", teamRadix, bySize(4*units.KiB, "knomial", "sra_knomial")),
		{Name: "knomial", Like: "knomial", Help: "Radix 4 by default, and at most 9", Knobs: radix, Build: knomialAllreduce},
		{Name: "sra_knomial", Like: "sra_knomial", Help: "The team's radix by default; 2 for a very short vector", Knobs: teamRadix, Build: func(c call) {
			pattern.Rabenseifner{Radix: splitRadix(c, catalog.TeamRadix(c)), Lazy: true}.Allreduce(c)
		}},
		{Name: "dbt", Like: "double_binary_tree", Help: "A reduce to rank 0 and a bcast", Build: pattern.DoubleTreeAllreduce},
		{Name: "ring", Like: "ring", Help: "The reduce-scatter runs both ways round the ring", Needs: catalog.Need{
			Text: "a number of elements that the ranks divide", Holds: func(c call) bool { return c.Count()%c.N == 0 }, Instead: "sra_knomial",
		}, Build: catalog.CopyAll(func(c call) {
			c = c.Nodes().InOrder()
			ringReduceScatter(c)
			pattern.Ring{}.Allgather(c)
		})},
	}
}

func knomialAllreduce(c call) {
	if min(c.WantRadix, c.N) > mostReduced {
		c.Note("UCC caps the radix of its knomial allreduce at %d.", mostReduced)
		c = c.WithRadix(mostReduced)
	}
	pattern.RecursiveAllreduce(c, c.Radix(defaultRadix), pattern.EvenStays)
}

func bcast() entries {
	return entries{
		selector(schedule.Bcast, "knomial below 32 KiB or for two ranks, else sag_knomial", teamRadix, func(c call) (string, string) {
			if c.N == 2 {
				return "knomial", "for two ranks"
			}
			return bySize(32*units.KiB, "knomial", "sag_knomial")(c)
		}),
		{Name: "knomial", Like: "knomial", Help: "Radix 4 by default; all of a rank's sends go together", Knobs: radix, Build: func(c call) {
			pattern.TreeBcast(c.FromRoot(), tree.Knomial(c.N, c.Radix(defaultRadix)).Reversed(), pattern.Together())
		}},
		{Name: "sag_knomial", Like: "sag_knomial", Help: "The team's radix by default; 2 for a very short vector", Knobs: teamRadix, Build: func(c call) {
			pattern.KnomialScatterAllgather(c, splitRadix(c, catalog.TeamRadix(c)))
		}},
		{Name: "dbt", Like: "double_binary_tree", Help: "Unsegmented", Build: func(c call) { pattern.NewDoubleTree(c).Bcast() }},
	}
}

func reduce() entries {
	return entries{
		selector(schedule.Reduce, "knomial below 32 KiB, then srg", radix, bySize(32*units.KiB, "knomial", "srg")),
		{Name: "knomial", Like: "knomial", Help: "Radix 4 by default; one level at a time", Knobs: radix, Build: func(c call) {
			k := c.Radix(defaultRadix)
			pattern.TreeReduce(c.FromRoot(), tree.Knomial(c.N, k), pattern.Flow{Batch: k - 1})
		}},
		{Name: "dbt", Like: "double_binary_tree", Help: "Unsegmented", Build: func(c call) { pattern.NewDoubleTree(c).Reduce() }},
		{Name: "srg", Aliases: []string{"srg_knomial"}, Like: "srg_knomial", Help: "Radix 4 by default; 2 for a very short vector", Knobs: radix, Build: func(c call) {
			pattern.Rabenseifner{Radix: splitRadix(c, orDefault(c))}.Reduce(c.FromRoot())
		}},
	}
}

func barrier() entries {
	return entries{
		selector(schedule.Barrier, "Always knomial", radix, always("knomial")),
		{Name: "knomial", Like: "knomial", Help: "Radix 8 by default", Knobs: radix, Build: func(c call) {
			pattern.RecursiveBarrier(c, c.Radix(barrierRadix), pattern.EvenStays)
		}},
	}
}
