package simgrid

import (
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

func allgather() entries {
	own, shift := catalog.CopyOwn, pattern.Direct{Batch: 1}
	rows := entries{
		{Name: "default", Like: "linear", Help: "In rank order", Build: defaultAllgather},
		{Name: "spreading_simple", Like: "linear", Help: "From r + 1 on", Build: own(pattern.Direct{Order: pattern.Onward, Batch: pattern.All}.Allgather)},
		{Name: "ring", Like: "shift", Help: "A shift in spite of its name", Build: own(shift.Allgather)},
		{
			Name: "pair", Like: "pairwise", Help: "One Sendrecv at a time", Needs: catalog.PowerOfTwo().Else("ring"),
			Build: own(pattern.Direct{Order: pattern.Xor, Batch: 1}.Allgather),
		},
		{Name: "NTSLR", Like: "ring", Help: "One Sendrecv at a time", Build: own(pattern.Ring{}.Allgather)},
		{Name: "NTSLR_NB", Like: "ring", Help: "With all receives posted first", Build: own(pattern.Ring{Ahead: pattern.All}.Allgather)},
		{Name: "rdb", Like: "recursive_doubling", Help: "With catch-up sends unless the ranks are a power of two", Build: own(pattern.DoublingAllgather)},
		{
			Name: "rhv", Like: "recursive_doubling", Help: "A swap with the bit-reversed rank, then the farthest peer first",
			Needs: catalog.PowerOfTwo().Else("rdb"), Build: pattern.MirroredAllgather,
		},
		{Name: "bruck", Like: "bruck", Help: "Radix 2", Build: own(func(c call) {
			pattern.BruckAllgather(c, 2)
			c.Copy(c.Bytes)
		})},
		{Name: "ompi_neighborexchange", Like: "neighbor", Help: "ring for an odd number of ranks", Build: func(c call) {
			if c.N%2 == 1 {
				fallBack(c, schedule.Allgather, "ring", "for an odd number of ranks")
			} else {
				own(pattern.NeighborExchange)(c)
			}
		}},
		{Name: "GB", Like: "gather_bcast", Help: "A flat gather and a binomial bcast", Build: func(c call) {
			defaultGather(c)
			binomialBcast(c.AsVector())
		}},
		{Name: "SMP_NTS", Like: "two_level", Help: "A shift in nodes and a ring of leaders, with each piece chained through the node", Build: func(c call) {
			if c.Nodes().Count() == 1 {
				fallBack(c, schedule.Allgather, "default", "on one node")
			} else {
				inFullNodes(pattern.LeaderRing)(c)
			}
		}},
		{Name: "smp_simple", Like: "two_level", Help: "A shift in nodes, all at once among leaders, and a flat bcast", Build: own(func(c call) {
			pattern.TwoLevel{
				Nodes: c.Nodes(), In: shift.Allgather, Between: pattern.Direct{Batch: pattern.All}.Allgather,
				Out: func(c call) { pattern.TreeBcast(c, tree.Flat(c.N, 0), pattern.Blocking()) },
			}.Allgather()
		})},
		{Name: "loosely_lr", Like: "parallel_rings", Help: "One ring of all ranks where nodes hold different numbers", Build: inFullNodes(pattern.ParallelRings)},
		{
			Name: "mvapich2_smp", Like: "two_level", Help: "A flat gather in nodes, MPICH's rule among leaders, and a binomial bcast",
			Needs: catalog.EvenNodes().Else("smp_simple"),
			Build: func(c call) {
				pattern.TwoLevel{Nodes: c.Nodes(), In: defaultGather, Between: mpichAllgather, Out: binomialBcast}.Allgather()
			},
		},
	}
	return withSelectors(schedule.Allgather, mpichAllgather, append(rows, meshes(pattern.Grid.Allgather)...))
}

func defaultAllgather(c call) {
	c.CopyOwn()
	pattern.Direct{Order: pattern.Ascending, Batch: pattern.All}.Allgather(c)
}

// inFullNodes gives an algorithm the ranks in the order of their nodes, and the number on each.
func inFullNodes(algorithm func(c call, perNode int)) pattern.Algorithm {
	return catalog.CopyOwn(func(c call) {
		if nodes := c.Nodes(); nodes.Even() {
			algorithm(nodes.InOrder(), nodes.Size(0))
		} else {
			c.Note("The nodes hold different numbers of ranks, so each rank counts as a node, as in SimGrid.")
			algorithm(c, 1)
		}
	})
}

// meshes returns the rows for the grids, which SimGrid makes from the number of ranks alone.
func meshes(run func(pattern.Grid, call)) entries {
	row := func(name, help, needs string, grid func(n int) pattern.Grid) catalog.Entry {
		return catalog.Entry{
			Name: name, Like: "grid", Help: help, Build: func(c call) { run(grid(c.N), c) },
			Needs: catalog.Need{Text: needs, Holds: func(c call) bool { return grid(c.N) != nil }, Instead: "bruck"},
		}
	}
	return entries{
		row("2dmesh", "Rows, then columns", "a number of ranks that is no prime above 3", plane),
		row("3dmesh", "On a grid of x by x by z", "a number of ranks that x² divides, for some x from its cube root to a third of it", box),
	}
}

// plane takes the first divisor from the square root, rounded down, to n/2.
func plane(n int) pattern.Grid {
	for x := 1; x <= n/2; x++ {
		if (x+1)*(x+1) > n && n%x == 0 {
			return pattern.Grid{max(x, n/x), min(x, n/x)}
		}
	}
	return nil
}

// box takes the first x from the cube root, rounded down, to n/3 whose square is a divisor.
func box(n int) pattern.Grid {
	for x := 1; x <= n/3 && x*x <= n; x++ {
		if (x+1)*(x+1)*(x+1) > n && n%(x*x) == 0 {
			return pattern.Grid{x, x, n / (x * x)}
		}
	}
	return nil
}
