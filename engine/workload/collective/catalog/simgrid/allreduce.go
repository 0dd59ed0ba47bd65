package simgrid

import (
	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog/ompi"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

func (g configured) allreduce() entries {
	inNodes := func(between pattern.Algorithm) pattern.Algorithm {
		return catalog.CopyAll(func(c call) {
			pattern.TwoLevel{Nodes: c.Nodes(), In: binomialReduce, Between: between, Out: binomialBcast}.Allreduce()
		})
	}
	leaderRing := inNodes(func(c call) { pattern.Ring{}.Allreduce(c.LongLast()) })
	halving := catalog.CopyAll(pattern.Rabenseifner{Radix: 2, Fold: pattern.OddStays, Split: pattern.LastBlock}.Allreduce)
	return withSelectors(schedule.Allreduce, mpichAlways(schedule.Allreduce, "mvapich2_two_level"), entries{
		{Name: "default", Like: "reduce_bcast", Help: "A flat reduce and a binomial bcast", Build: reduceThenBcast},
		{Name: "redbcast", Like: "reduce_bcast", Help: "The same as default", Build: reduceThenBcast},
		{Name: "rdb", Like: "recursive_doubling", Help: "Extra even ranks fold into their odd neighbours", Build: catalog.CopyAll(doublingAllreduce)},
		{Name: "lr", Like: "ring", Help: "Equal blocks; the odd elements go through redbcast", Build: g.logicalRing},
		{Name: "ompi_ring_segmented", Like: "ring", Help: "In passes of about 1 MiB of each block; lr for smaller blocks", Build: func(c call) {
			if segment := c.Whole(units.MiB); c.Bytes/segment >= units.Bytes(c.N) {
				ompi.SegmentedRing(c, segment)
			} else {
				g.library().Choose(c, schedule.Allreduce, "lr", "SimGrid falls back on it below 1 MiB for each rank")
			}
		}},
		{Name: "rab_rdb", Like: "rabenseifner", Help: "Folds as rdb does; the odd elements go in the last block", Build: halving},
		{Name: "mvapich2_rs", Like: "rabenseifner", Help: "rab_rdb, or rdb for a very short vector", Build: func(c call) {
			if splittable(c) {
				halving(c)
			} else {
				fallBack(c, schedule.Allreduce, "rdb", "for a vector too short to split")
			}
		}},
		{Name: "rab", Like: "rabenseifner", Help: "Folds by swapping halves", Build: pattern.Original().Allreduce},
		{
			Name: "rab1", Like: "rabenseifner", Help: "Pads the vector, halves from the farthest peer, and calls allgather",
			Needs: catalog.PowerOfTwo().Else("rab_rdb"), Build: catalog.CopyAll(halveThenAllgather),
		},
		{Name: "rab2", Like: "direct", Help: "Pads the vector, and calls alltoall and allgather", Build: alltoallThenAllgather},
		{Name: "smp_binomial", Like: "two_level", Help: "Binomial trees in and among nodes", Build: inNodes(func(c call) {
			binomialReduce(c)
			binomialBcast(c)
		})},
		{Name: "smp_binomial_pipeline", Like: "two_level_pipeline", Help: "In segments of 4,096 elements", Build: catalog.CopyAll(func(c call) {
			pattern.PipelinedTwoLevel(c, c.Elements(4096))
		})},
		{Name: "smp_rdb", Like: "two_level", Help: "Binomial trees in nodes, around rdb among leaders", Build: inNodes(doublingAllreduce)},
		{Name: "smp_rsag_lr", Like: "two_level_ring", Help: "The odd elements go in the last block", Build: leaderRing},
		{Name: "smp_rsag", Like: "two_level_ring", Help: "The same as smp_rsag_lr, once its odd elements are not lost", Build: leaderRing},
		{
			Name: "smp_rsag_rab", Like: "two_level", Help: "Binomial trees in nodes, around halving and doubling among leaders",
			Needs: catalog.PowerOfTwo().Else("smp_rsag_lr"), Build: inNodes(pattern.Original().Allreduce),
		},
		{Name: "mvapich2_two_level", Like: "two_level", Help: "An allreduce in nodes, rdb among leaders, and a bcast in nodes", Build: func(c call) {
			pattern.TwoLevel{Nodes: c.Nodes(), In: mpichAllreduceBySize, Between: catalog.CopyAll(doublingAllreduce), Out: binomialBcast}.Allreduce()
		}},
	})
}

func doublingAllreduce(c call) { pattern.RecursiveAllreduce(c, 2, pattern.OddStays) }

func reduceThenBcast(c call) {
	defaultReduce(c)
	binomialBcast(c)
}

func (g configured) logicalRing(c call) {
	if c.Count() < c.N {
		fallBack(c, schedule.Allreduce, "redbcast", "for elements that are fewer than the ranks")
		return
	}
	even := c.Elements(c.Count() / c.N * c.N)
	c.Copy(even / units.Bytes(c.N))
	pattern.Ring{}.Allreduce(c.Part(schedule.Span{Len: even}))
	if even < c.Bytes {
		g.again(c.Part(schedule.Span{At: even, Len: c.Bytes - even}), g.logicalRing)
	}
}

// padded lengthens the vector to the next multiple of the ranks.
func padded(c call) call { return c.Padded(whole.CeilDiv(c.Count(), c.N) * c.N) }

func halveThenAllgather(c call) {
	c = padded(c)
	pattern.FarFirst(c, 2).ReduceScatter()
	defaultAllgather(c.AsBlocks())
}

func alltoallThenAllgather(c call) {
	if 0 < c.Count() && c.Count() < c.N {
		c = c.Padded(c.N * c.N) // SimGrid gives each block as many elements as there are ranks
	}
	c = padded(c)
	byOmpi(schedule.Alltoall)(c.AsAlltoall())
	c.Phase("reduce", 1, func(s *schedule.Step, _, _ int) { s.Reduce(c.Bytes - c.Block(0).Len) })
	defaultAllgather(c.AsBlocks())
}
