package generic

import (
	"strings"

	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/torus"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// shape is a tree that serves several collectives. It lists the nearest child first.
type shape struct {
	name, help, source string
	aliases            []string
	cost               string // of a bcast
	knobs              catalog.Knobs
	make               func(c call) *tree.Tree
	nearFirst          bool // it also sends to the nearest child first
}

// shapes returns the trees. Those with subtrees of few sizes, the first three, also gather and scatter.
func shapes() []shape {
	return []shape{{
		name: "knomial", help: "A k-nomial tree", source: uccSource, knobs: radix,
		cost: "log_k(p)·(α + (k-1)mβ)", make: func(c call) *tree.Tree { return tree.Knomial(c.N, c.Radix(treeRadix)) },
	}, {
		name: "binomial", help: "A binomial tree", source: thakur,
		cost: "log₂(p)·(α + mβ)", make: func(c call) *tree.Tree { return tree.Binomial(c.N) },
	}, {
		name: "flat", aliases: []string{"linear"}, help: "The root deals with every rank itself", source: ompiSource, nearFirst: true,
		cost: "(p-1)(α + mβ)", make: func(c call) *tree.Tree { return tree.Flat(c.N, 0) },
	}, {
		name: "kary", help: "A k-ary tree, binary by default", source: ompiSource, knobs: radix, nearFirst: true,
		cost: "(log_k(p) + S - 1)(α + kmβ/S)", make: func(c call) *tree.Tree { return tree.Heap(c.N, c.Radix(2)) },
	}, {
		name: "pipeline", help: "One chain through all ranks; set a segment size to fill it", source: ompiSource,
		cost: "(p + S - 2)(α + mβ/S)", make: func(c call) *tree.Tree { return tree.Chain(c.N) },
	}, {
		name: "chains", help: "k chains that meet at the root", source: ompiSource, knobs: radix, nearFirst: true,
		cost: "(p/k + kS - 1)(α + mβ/S)", make: func(c call) *tree.Tree { return tree.Chains(c.N, c.Radix(treeRadix)) },
	}}
}

// downward returns the tree in the order for sending: the largest subtree first.
func (s shape) downward(c call) *tree.Tree {
	if s.nearFirst {
		return s.make(c)
	}
	return s.make(c).Reversed()
}

// alongTrees returns a row for each shape.
func alongTrees(list []shape, knobs catalog.Knobs, cost func(shape) string, build func(call, shape)) entries {
	rows := make(entries, len(list))
	for i, s := range list {
		rows[i] = catalog.Entry{
			Name: s.name, Aliases: s.aliases, Help: s.help, Cost: cost(s), Source: s.source, Knobs: s.knobs | knobs,
			Build: func(c call) { build(c.FromRoot(), s) },
		}
	}
	return rows
}

func treeBcast(c call, s shape)   { pattern.TreeBcast(c, s.downward(c), flow(c, pattern.All)) }
func treeReduce(c call, s shape)  { pattern.TreeReduce(c, s.make(c), flow(c, pattern.All)) }
func treeGather(c call, s shape)  { pattern.TreeGather(c, s.make(c), c.Window(pattern.All)) }
func treeScatter(c call, s shape) { pattern.TreeScatter(c, s.downward(c), c.Window(pattern.All)) }
func knomialBcast(c call)         { treeBcast(c, shapes()[0]) }
func knomialReduce(c call)        { treeReduce(c, shapes()[0]) }

func bcast() entries {
	return append(alongTrees(shapes(), segment|window, func(s shape) string { return s.cost }, treeBcast), entries{{
		Name: "sag_knomial", Aliases: []string{"sag"}, Help: "Scatter and allgather by recursive k-ing",
		Cost: "2·log_k(p)·α + 2mβ", Source: uccSource, Knobs: teamRadix,
		Build: func(c call) { pattern.KnomialScatterAllgather(c, c.Radix(catalog.TeamRadix(c))) },
	}, {
		Name: "scatter_ring", Help: "A binomial scatter, then a ring allgather",
		Cost: "(log₂(p) + p - 1)α + 2mβ", Source: thakur,
		Build: func(c call) { pattern.ScatterAllgather(c, pattern.Ring{}.Allgather) },
	}, {
		Name: "scatter_doubling", Help: "A binomial scatter, then an allgather by recursive doubling",
		Cost: "2·log₂(p)·α + 2mβ", Source: thakur,
		Build: func(c call) { pattern.ScatterAllgather(c, pattern.DoublingAllgather) },
	}, {
		Name: "split_binary", Help: "Half of the data goes down each side of a binary tree, and pairs then swap halves",
		Cost: "(log₂(p) + S - 1)(α + mβ/S) + α + mβ/2", Source: ompiSource, Knobs: segment,
		Build: func(c call) { pattern.SplitBinaryBcast(c, c.Segment(0)) },
	}, doubleTree("log₂(p)·(α + mβ)", pattern.DoubleTree.Bcast),
		bineRow("log₂(p)·(α + mβ)", segment|window, func(c call, t *tree.Tree) { pattern.TreeBcast(c, t, flow(c, 1)) }),
		bineMultiport("log₂(p)·(α + mβ/(2D))", torus.BineBcast),
		twoLevel("a bcast among leaders, then in each node"),
	}...)
}

func reduce() entries {
	cost := func(s shape) string { return strings.Replace(s.cost, "β", "(β + γ)", 1) }
	return append(alongTrees(shapes(), segment|window, cost, treeReduce), entries{{
		Name: "srg_knomial", Aliases: []string{"srg"}, Help: "Reduce-scatter and gather by recursive k-ing",
		Cost: "2·log_k(p)·α + 2mβ + mγ", Source: uccSource, Knobs: radix,
		Build: func(c call) { pattern.Rabenseifner{Radix: c.Radix(treeRadix)}.Reduce(c.FromRoot()) },
	}, {
		Name: "rabenseifner", Help: "Reduce-scatter by recursive halving, then a binomial gather",
		Cost: "2·log₂(p)·α + 2mβ + mγ", Source: thakur,
		Build: pattern.Original().Reduce,
	}, doubleTree("log₂(p)·(α + mβ + mγ)", pattern.DoubleTree.Reduce),
		bineRow("log₂(p)·(α + mβ + mγ)", segment|window, func(c call, t *tree.Tree) { pattern.TreeReduce(c, t.Reversed(), flow(c, 1)) }),
		bineMultiport("log₂(p)·(α + mβ/(2D) + mγ)", torus.BineReduce),
		twoLevel("a reduce in each node, then among leaders"),
	}...)
}

func doubleTree(cost string, run func(pattern.DoubleTree)) catalog.Entry {
	return catalog.Entry{
		Name: "double_binary_tree", Aliases: []string{"dbt"}, Help: "Half of the data on each of two binary trees, whose leaves are each other's inner ranks",
		Cost: cost, Source: uccSource, Build: func(c call) { run(pattern.NewDoubleTree(c)) },
	}
}

func blocksCost(s shape) string {
	if s.nearFirst {
		return s.cost
	}
	depth, _, _ := strings.Cut(s.cost, "·")
	return depth + "·α + (p-1)mβ"
}

func gather() entries {
	return append(alongTrees(shapes()[:3], window, blocksCost, treeGather),
		catalog.Entry{
			Name: "synchronized", Help: "The root invites one rank at a time, and waits for a first segment of its block",
			Cost: "(p-1)(2α + mβ)", Source: ompiSource, Knobs: segment,
			Build: func(c call) { pattern.SynchronizedGather(c, c.Segment(0)) },
		},
		bineRow("log₂(p)·α + (p-1)mβ", window, func(c call, t *tree.Tree) { pattern.TreeGather(c, t.Reversed(), c.Window(1)) }),
		twoLevel("a gather in each node, then among leaders"))
}

func scatter() entries {
	return append(alongTrees(shapes()[:3], window, blocksCost, treeScatter),
		bineRow("log₂(p)·α + (p-1)mβ", window, func(c call, t *tree.Tree) { pattern.TreeScatter(c, t, c.Window(1)) }),
		twoLevel("a scatter among leaders, then in each node"))
}
