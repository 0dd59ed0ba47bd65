package simgrid

import (
	"slices"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog/ompi"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// segment is the size of the pieces in SimGrid's own pipelines.
const segment = 8 * units.KiB

func (g configured) bcast() entries {
	streaming := pattern.Flow{Batch: pattern.All, Ahead: pattern.All, Async: true}
	chain := g.fromRankZero(streaming, func(c call) *tree.Tree { return tree.Chain(c.N) })
	byNodes := func(shape tree.Shape) pattern.Algorithm {
		return g.fromRankZero(pattern.Flow{Batch: 1, Ahead: pattern.All}, func(c call) *tree.Tree { return tree.TwoLevel(c.N, c.Nodes(), shape, shape) })
	}
	return withSelectors(schedule.Bcast, mpichBcast, slices.Concat(entries{
		{Name: "default", Like: "binomial", Help: "The same as binomial_tree", Build: binomialBcast},
		{Name: "binomial_tree", Like: "binomial", Help: "The farthest child first, one send at a time", Build: binomialBcast},
		{Name: "mvapich2_knomial_intra_node", Like: "knomial", Help: "Radix 4 over all ranks; the sends of a level go together", Build: knomialBcast},
		{Name: "flattree", Like: "flat", Help: "All sends together", Build: pattern.FlatBcast},
		{Name: "flattree_pipeline", Like: "flat", Help: "8 KiB segments, one rank after another; flattree below that", Build: func(c call) {
			if c.Bytes < c.Whole(segment) {
				fallBack(c, schedule.Bcast, "flattree", "below one segment")
			} else {
				pattern.SegmentedFlatBcast(c, c.Whole(segment))
			}
		}},
		{Name: "NTSL", Like: "pipeline", Help: "From rank 0, in 8 KiB segments that are all posted at once", Build: chain},
		{Name: "NTSL_Isend", Like: "pipeline", Help: "The same as NTSL", Build: chain},
		{Name: "ompi_pipeline", Like: "pipeline", Help: "Segments of 16, 64 or 128 KiB, by ranks and size", Build: func(c call) {
			ompi.TreeBcast(c, tree.Chain(c.N), c.Whole(pipelineSegment(c)))
		}},
		{
			Name: "NTSB", Like: "kary", Help: "From rank 0, in 8 KiB segments that are all posted at once",
			Build: g.fromRankZero(streaming, func(c call) *tree.Tree { return tree.Binary(c.N) }),
		},
		{Name: "ompi_split_bintree", Like: "split_binary", Help: "Segments of 1 KiB, or 8 KiB from 370,728 bytes; SMP_linear below two", Build: splitBinary},
		{Name: "scatter_LR_allgather", Like: "scatter_ring", Help: "Cuts bytes, not elements", Build: scatterThenRing},
		{Name: "scatter_rdb_allgather", Like: "scatter_doubling", Help: "Cuts bytes, not elements", Build: func(c call) {
			pattern.ScatterAllgather(c.Typed(1), pattern.DoublingAllgather)
		}},
		{Name: "SMP_binomial", Like: "two_level", Help: "Binomial trees from rank 0", Build: onEvenNodes(func(c call) {
			c.SendAll("to rank 0", c.Root, 0)
			pattern.TwoLevel{Nodes: c.Rooted(0).Nodes(), Between: binomialBcast, Out: binomialBcast}.Bcast()
		})},
		{Name: "SMP_binary", Like: "two_level", Help: "Binary trees from rank 0, in 8 KiB segments", Build: onEvenNodes(byNodes(tree.Binary))},
		{Name: "SMP_linear", Like: "two_level", Help: "Chains from rank 0, in 8 KiB segments; default on one node", Build: onEvenNodes(func(c call) {
			if c.Nodes().Count() == 1 {
				fallBack(c, schedule.Bcast, "default", "on one node")
			} else {
				byNodes(tree.Chain)(c)
			}
		})},
	}, g.arrivalBcasts(), mvapich2BcastParts()))
}

func knomialBcast(c call) {
	pattern.TreeBcast(c.FromRoot(), tree.KnomialByLevel(c.N, 4), pattern.Flow{Batch: 3})
}

func scatterThenRing(c call) { pattern.ScatterAllgather(c.Typed(1), pattern.Ring{}.Allgather) }

func binomialBcast(c call) {
	pattern.TreeBcast(c.FromRoot(), tree.BinomialFarFirst(c.N), pattern.Blocking())
}

// wholeSegments splits the buffer into its whole segments and the rest. One segment or less stays whole.
func wholeSegments(c call) (body, rest schedule.Span) {
	body = c.All()
	if size := c.Whole(segment); c.Bytes > size {
		body.Len -= c.Bytes % size
	}
	return body, schedule.Span{At: body.Len, Len: c.Bytes - body.Len}
}

// fromRankZero returns a pipeline along a tree that starts at rank 0, to which the root first sends
// everything. A partial last segment is a second bcast, and a lone segment takes blocking calls.
func (g configured) fromRankZero(f pattern.Flow, shape func(call) *tree.Tree) pattern.Algorithm {
	return func(c call) {
		body, rest := wholeSegments(c)
		flow := f
		flow.Segment = c.Whole(segment)
		if c.Bytes <= flow.Segment {
			flow = pattern.Blocking()
		}
		c.SendAll("to rank 0", c.Root, 0)
		pattern.TreeBcast(c.Part(body), shape(c), flow)
		if rest.Len > 0 {
			g.again(c.Part(rest), g.fromRankZero(f, shape))
		}
	}
}

func onEvenNodes(algorithm pattern.Algorithm) pattern.Algorithm {
	return func(c call) {
		if c.Nodes().Even() {
			algorithm(c)
		} else {
			fallBack(c, schedule.Bcast, "mpich", "where nodes hold different numbers of ranks")
		}
	}
}

// line is a border in the plane of size and ranks, from the fits in an early Open MPI.
type line struct{ slope, intercept float64 }

func (l line) ranksAt(c call) float64 { return float64(l.slope*float64(c.Bytes)) + l.intercept }

func pipelineSegment(c call) units.Bytes {
	switch ranks := float64(c.N); {
	case ranks < line{1.6134e-6, 2.1102}.ranksAt(c):
		return 128 * units.KiB
	case ranks < line{2.3679e-6, 1.1787}.ranksAt(c):
		return 64 * units.KiB
	case ranks < line{3.2118e-6, 8.7936}.ranksAt(c):
		return 16 * units.KiB
	default:
		return 128 * units.KiB
	}
}

func splitBinary(c call) {
	size := c.Whole(units.KiB)
	if c.Bytes >= 370728 {
		size = c.Whole(segment)
	}
	if c.Elements(c.Count()/2) < size {
		fallBack(c, schedule.Bcast, "SMP_linear", "where a half is under one segment")
	} else {
		pattern.SplitBinaryBcast(c, size)
	}
}
