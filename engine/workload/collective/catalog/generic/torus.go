package generic

import (
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/torus"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

const (
	swingPaper    = "Swing, arXiv 2401.09356"
	binePaper     = "Bine trees, arXiv 2508.17311"
	trivancePaper = "Trivance, arXiv 2602.17254"
)

// torusRows returns the algorithms for tori that move the least data. The cost of one half of an
// allreduce is written with the given factor, and the given bytes for a rank.
func torusRows(times, bytes string, run func(torus.Algorithm, call)) entries {
	row := func(a torus.Algorithm, name, help, steps, ports, source string, aliases ...string) catalog.Entry {
		return catalog.Entry{
			Name: name, Aliases: aliases, Help: help, Cost: times + steps + "·α + " + times + bytes + "β" + ports,
			Source: source, Build: func(c call) { run(a, c) },
		}
	}
	return entries{
		row(torus.Bucket(), "bucket", "Rings along each dimension in turn, on all links of a torus at once",
			"Σ(side - 1)", "/(2D)", "HLC-Lab/bine_trees_fugaku, bench/bucketAllreduce.cpp", "multiport_bucket"),
		row(torus.Swing(), "swing", "Halving and doubling with peers on alternate sides, on all links of a torus at once",
			"log₂(p)", "/(2D)", swingPaper, "swing_bandwidth"),
		row(torus.Swing().OnePort(), "swing_one_port", "Swing with one message at a time: the Bine butterfly",
			"log₂(p)", "", binePaper, "bine"),
		row(torus.Trivance(), "trivance", "Each step sends both ways round a ring, and triples the distance",
			"log₃(p)", "/(2D)", trivancePaper, "trivance_bandwidth"),
	}
}

func torusAllreduce() entries {
	return append(torusRows("2·", "m", torus.Algorithm.Allreduce), entries{{
		Name: "swing_latency", Help: "Swing that swaps whole parts of the vector: half the steps, more data",
		Cost: "log₂(p)·(α + mβ/(2D) + mγ)", Source: swingPaper, Build: torus.Swing().LatencyAllreduce,
	}, {
		Name: "swing_latency_one_port", Help: "Swing that swaps the whole vector, one message at a time",
		Cost: "log₂(p)·(α + mβ + mγ)", Source: swingPaper, Build: torus.Swing().OnePort().LatencyAllreduce,
	}, {
		Name: "trivance_latency", Help: "Trivance that swaps whole parts of the vector: half the steps, more data",
		Cost: "log₃(p)·(α + mβ/D + 2mγ)", Source: trivancePaper, Build: torus.Trivance().LatencyAllreduce,
	}}...)
}

// bineRow returns the row for one Bine tree, which run gets with the farthest child first.
func bineRow(cost string, knobs catalog.Knobs, run func(call, *tree.Tree)) catalog.Entry {
	return catalog.Entry{
		Name: "bine", Aliases: []string{"bine_tree"}, Help: "A binomial tree whose hops on a torus are a third shorter",
		Cost: cost, Source: binePaper, Knobs: knobs, Build: func(c call) { run(torus.BineTree(c)) },
	}
}

func bineMultiport(cost string, build pattern.Algorithm) catalog.Entry {
	return catalog.Entry{
		Name: "bine_multiport", Help: "One Bine tree for each link of a torus, each with its part of the data",
		Cost: cost, Source: binePaper, Build: build,
	}
}

func patRow(cost string, run func(pattern.PAT)) catalog.Entry {
	return catalog.Entry{
		Name: "pat", Help: "NCCL's Parallel Aggregated Trees: the least data goes the farthest. The window caps the blocks in a message",
		Cost: cost, Source: "PAT, arXiv 2506.20252", Knobs: window,
		Build: func(c call) { run(pattern.NewPAT(c, c.Window(c.N))) },
	}
}
