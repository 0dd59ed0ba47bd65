package generic

import (
	"slices"

	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

func allreduce() entries {
	return slices.Concat(entries{{
		Name: "sra_knomial", Aliases: []string{"sra", "scatter_reduce_allgather"},
		Help: "Reduce-scatter and allgather by recursive k-ing: the least data, in few rounds",
		Cost: "2·log_k(p)·α + 2mβ + mγ", Source: uccSource, Knobs: teamRadix,
		Build: func(c call) { pattern.Rabenseifner{Radix: c.Radix(catalog.TeamRadix(c)), Lazy: true}.Allreduce(c) },
	}, {
		Name: "knomial", Aliases: []string{"recursive_king"},
		Help: "Recursive k-ing: each round swaps the whole vector with k-1 peers",
		Cost: "log_k(p)·(α + (k-1)m(β + γ))", Source: uccSource, Knobs: radix,
		Build: func(c call) { pattern.RecursiveAllreduce(c, c.Radix(treeRadix), pattern.EvenStays) },
	}, {
		Name: "recursive_doubling", Help: "Each round swaps the whole vector with rank r xor 1, 2, 4, ...",
		Cost: "log₂(p)·(α + mβ + mγ)", Source: thakur,
		Build: func(c call) { pattern.RecursiveAllreduce(c, 2, pattern.OddStays) },
	}, {
		Name: "rabenseifner", Help: "Reduce-scatter by recursive halving, then allgather by recursive doubling",
		Cost: "2·log₂(p)·α + 2mβ + mγ", Source: thakur,
		Build: pattern.Original().Allreduce,
	}, {
		Name: "ring", Help: "Reduce-scatter and allgather round a ring of neighbours",
		Cost: "2(p-1)α + 2mβ + mγ", Source: thakur,
		Build: pattern.Ring{}.Allreduce,
	}, {
		Name: "reduce_bcast", Help: "A k-nomial reduce to rank 0, then a k-nomial bcast",
		Cost: "log_k(p)·(2α + (k-1)m(2β + γ))", Source: ompiSource, Knobs: radix | segment | window,
		Build: func(c call) { knomialReduce(c); knomialBcast(c) },
	}, {
		Name: "double_binary_tree", Aliases: []string{"dbt"}, Help: "A reduce and a bcast, with half of the data on each of two binary trees",
		Cost: "log₂(p)·(2α + 2mβ + mγ)", Source: uccSource,
		Build: pattern.DoubleTreeAllreduce,
	}, {
		Name: "direct", Help: "Every rank is sent its block of each vector and reduces it; an allgather follows",
		Cost: "2(p-1)α + 2mβ + mγ", Knobs: window,
		Build: func(c call) {
			d := direct(c, pattern.ShiftUp, pattern.All)
			d.ReduceScatter(c)
			d.Allgather(c)
		},
	}, {
		Name: "two_level_pipeline", Help: "Binomial trees up and down, in and among nodes, overlapped segment by segment",
		Cost: "(S + 3)·log₂(p)·(2α + (2β + γ)m/S)", Knobs: segment,
		Build: func(c call) { pattern.PipelinedTwoLevel(c, c.Segment(0)) },
	}, {
		Name: "two_level_ring", Help: "Binomial trees inside nodes, around a ring among their leaders",
		Cost: "2·log₂(K)·(α + mβ) + 2(N-1)α + 2mβ + (log₂(K) + 1)mγ",
		Build: func(c call) {
			pattern.TwoLevel{
				Nodes:   c.Nodes(),
				In:      func(c call) { pattern.TreeReduce(c, tree.Binomial(c.N), pattern.Blocking()) },
				Between: pattern.Ring{}.Allreduce,
				Out:     func(c call) { pattern.TreeBcast(c, tree.BinomialFarFirst(c.N), pattern.Blocking()) },
			}.Allreduce()
		},
	}, twoLevel("a reduce in each node, an allreduce among leaders, a bcast in each node")}, torusAllreduce())
}

func barrier() entries {
	return entries{{
		Name: "dissemination", Aliases: []string{"bruck"}, Help: "Each round signals k-1 ranks, k times as far away as before",
		Cost: "log_k(p)·α", Source: "Hensgen, Finkel and Manber, Two algorithms for barrier synchronization (1988)", Knobs: radix,
		Build: func(c call) { pattern.Dissemination(c, c.Radix(2), pattern.Up) },
	}, {
		Name: "knomial", Aliases: []string{"recursive_king"}, Help: "Recursive k-ing with empty messages",
		Cost: "log_k(p)·α", Source: uccSource, Knobs: radix,
		Build: func(c call) { pattern.RecursiveBarrier(c, c.Radix(treeRadix), pattern.EvenStays) },
	}, {
		Name: "recursive_doubling", Help: "Each round signals rank r xor 1, 2, 4, ...",
		Cost: "log₂(p)·α", Source: ompiSource,
		Build: pattern.DoublingBarrier,
	}, {
		Name: "tree", Help: "Up a k-nomial tree and down again",
		Cost: "2·log_k(p)·α", Source: ompiSource, Knobs: radix | window,
		Build: func(c call) { pattern.TreeBarrier(c, tree.Knomial(c.N, c.Radix(2)), c.Window(pattern.All)) },
	}, {
		Name: "flat", Aliases: []string{"linear"}, Help: "All report to rank 0, which releases all",
		Cost: "2(p-1)α", Source: ompiSource,
		Build: pattern.FlatBarrier,
	}, {
		Name: "double_ring", Help: "A token goes round the ring twice",
		Cost: "2pα", Source: ompiSource,
		Build: pattern.TokenRing,
	}, twoLevel("an empty reduce in each node, a barrier among leaders, an empty bcast in each node")}
}
