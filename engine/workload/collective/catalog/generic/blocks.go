package generic

import (
	"slices"

	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/torus"
)

const bruck = "Bruck, Ho, Kipnis, Upfal and Weathersby, Efficient algorithms for all-to-all communications in multiport message-passing systems (1997)"

// directRows returns the rows in which every rank sends straight to every other.
func directRows(cost string, run func(pattern.Direct, call)) entries {
	return entries{{
		Name: "shift", Help: "Step i sends straight to rank r + i, and receives from r - i",
		Cost: cost, Source: thakur, Knobs: window,
		Build: func(c call) { run(direct(c, pattern.ShiftUp, 1), c) },
	}, {
		Name: "pairwise", Help: "Step i swaps with rank r xor i, or with i - r where the ranks are no power of two",
		Cost: cost, Source: thakur, Knobs: window,
		Build: func(c call) { run(direct(c, pattern.Pairwise(c.N), 1), c) },
	}, {
		Name: "linear", Aliases: []string{"all_at_once"}, Help: "Posts every receive and send at once",
		Cost: cost, Source: ompiSource, Knobs: window,
		Build: func(c call) { run(direct(c, pattern.ShiftDown, pattern.All), c) },
	}}
}

func allgather() entries {
	return slices.Concat(entries{{
		Name: "knomial", Aliases: []string{"recursive_king"}, Help: "Recursive k-ing: each round swaps all that a rank has with k-1 peers",
		Cost: "log_k(p)·α + (p-1)mβ", Source: uccSource, Knobs: teamRadix,
		Build: func(c call) { pattern.RecursiveAllgather(c, c.Radix(catalog.TeamRadix(c))) },
	}, {
		Name: "ring", Help: "Each rank passes the block that it has just received to its neighbour",
		Cost: "(p-1)(α + mβ)", Source: thakur,
		Build: pattern.Ring{}.Allgather,
	}, {
		Name: "bruck", Help: "Each round sends all that a rank has to k-1 ranks below it; no rank count is awkward",
		Cost: "log_k(p)·α + (p-1)mβ", Source: bruck, Knobs: radix,
		Build: func(c call) { pattern.BruckAllgather(c, c.Radix(2)); c.Copy(c.Bytes) },
	}, {
		Name: "recursive_doubling", Help: "Each round swaps all that a rank has with rank r xor 1, 2, 4, ...",
		Cost: "log₂(p)·α + (p-1)mβ", Source: thakur,
		Build: pattern.DoublingAllgather,
	}, {
		Name: "neighbor", Aliases: []string{"neighbor_exchange"}, Help: "Swaps two blocks with the left and right neighbours by turns",
		Cost: "pα/2 + (p-1)mβ", Source: ompiSource, Needs: catalog.EvenRanks().Else("ring"),
		Build: pattern.NeighborExchange,
	}, {
		Name: "sparbit", Help: "The distance halves while the data doubles; one message for each block",
		Cost: "log₂(p)·α + (p-1)mβ", Source: ompiSource,
		Build: pattern.Sparbit,
	}, {
		Name: "grid", Help: "A direct exchange along the rows of a near-square grid, then along its columns",
		Cost:  "2√p·α + (p-1)mβ",
		Build: func(c call) { pattern.NearSquare(c.N).Allgather(c) },
	}, {
		Name: "gather_bcast", Help: "A k-nomial gather to rank 0, then a k-nomial bcast",
		Cost: "2·log_k(p)·α + (1 + (k-1)·log_k(p))·pmβ", Source: ompiSource, Knobs: radix | segment | window,
		Build: func(c call) { treeGather(c, shapes()[0]); knomialBcast(c.AsVector()) },
	}, {
		Name: "parallel_rings", Help: "One ring for each place in a node; each block is shared in the node as it arrives",
		Cost: "N·α + (p-1)mβ", Needs: catalog.EvenNodes().Else("ring"),
		Build: func(c call) { pattern.ParallelRings(c.Nodes().InOrder(), c.Nodes().Size(0)) },
	}}, directRows("(p-1)(α + mβ)", pattern.Direct.Allgather), torusRows("", "pm", torus.Algorithm.Allgather),
		entries{patRow("log₂(p)·α + (p-1)mβ", pattern.PAT.Allgather), twoLevel("a gather in each node, an allgather among leaders, a bcast in each node")})
}

func alltoall() entries {
	return append(directRows("(p-1)(α + mβ)", pattern.Direct.Alltoall), entries{{
		Name: "bruck", Help: "Each block travels one digit of its distance per round: few messages, more data",
		Cost: "log_k(p)·(α + pm(1 - 1/k)β)", Source: bruck, Knobs: radix,
		Build: func(c call) { pattern.BruckAlltoall(c, c.Radix(2), 2) },
	}, {
		Name: "recursive_doubling", Help: "An allgather of whole send buffers, for the very smallest blocks",
		Cost:  "log₂(p)·α + p(p-1)mβ",
		Build: pattern.DoublingAlltoall,
	}, {
		Name: "grid", Help: "Whole send buffers along the rows of a near-square grid, then the needed blocks along its columns",
		Cost:  "2√p·α + (√p + 1)pmβ",
		Build: func(c call) { pattern.NearSquare(c.N).Alltoall(c) },
	}}...)
}

func reduceScatter() entries {
	return slices.Concat(entries{{
		Name: "knomial", Help: "Recursive k-ing, the farthest peers first",
		Cost: "log_k(p)·α + (p-1)m(β + γ)", Source: uccSource, Knobs: radix,
		Build: func(c call) { pattern.RecursiveReduceScatter(c, c.Radix(treeRadix), pattern.EvenStays) },
	}, {
		Name: "recursive_halving", Help: "Each round swaps half of what is left, at distances p/2, p/4, ...",
		Cost: "log₂(p)·α + (p-1)m(β + γ)", Source: thakur,
		Build: func(c call) { pattern.RecursiveReduceScatter(c, 2, pattern.OddStays) },
	}, {
		Name: "butterfly", Help: "Recursive k-ing with the largest parts sent to the nearest peers",
		Cost: "log_k(p)·α + (p-1)m(β + γ)", Source: ompiSource, Knobs: radix,
		Build: func(c call) { c.Copy(c.Bytes); pattern.NearReduceScatter(c, c.Radix(2)) },
	}, {
		Name: "ring", Help: "Each block goes once round a ring of neighbours, and is added to on the way",
		Cost: "(p-1)(α + mβ + mγ)", Source: thakur,
		Build: pattern.Ring{}.ReduceScatter,
	}, {
		Name: "recursive_doubling", Help: "Each round swaps all blocks but those of a rank's own group, at distances 1, 2, 4, ...",
		Cost: "log₂(p)·α + (log₂(p) - 1)·pm(β + γ)", Source: thakur,
		Build: pattern.DoublingReduceScatter,
	}, {
		Name: "reduce_then_scatter", Help: "A k-nomial reduce to rank 0, then a k-nomial scatter",
		Cost: "log_k(p)·(2α + (k-1)pm(β + γ)) + pmβ", Source: ompiSource, Knobs: radix | segment | window,
		Build: func(c call) { knomialReduce(c.AsVector()); treeScatter(c, shapes()[0]) },
	}}, directRows("(p-1)(α + mβ + mγ)", pattern.Direct.ReduceScatter), torusRows("", "pm", torus.Algorithm.ReduceScatter),
		entries{patRow("log₂(p)·α + (p-1)m(β + γ)", pattern.PAT.ReduceScatter), twoLevel("a reduce in each node, a reduce-scatter among leaders, a scatter in each node")})
}
