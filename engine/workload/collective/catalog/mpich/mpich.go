// Package mpich has the names of MPICH 5's blocking algorithms, as given to MPIR_CVAR_<COLLECTIVE>_INTRA_ALGORITHM.
// A bcast's tree has one name for each value of its tree_type.
package mpich

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

type (
	call    = schedule.Call
	entries = []catalog.Entry
)

const defaultRadix = 2

// Library returns MPICH's names.
func Library() catalog.Library {
	return catalog.Library{Prefix: "mpich", Source: "MPICH 5.0.1, src/mpi/coll", Entries: catalog.ByCollective{
		schedule.Allreduce: allreduce, schedule.Bcast: bcast, schedule.Reduce: reduce,
		schedule.Allgather: allgather, schedule.Alltoall: alltoall, schedule.ReduceScatter: reduceScatter,
		schedule.Gather: gather, schedule.Scatter: scatter, schedule.Barrier: barrier,
	}.Entries}
}

func selector(collective schedule.Collective) catalog.Entry {
	return catalog.Entry{
		Name: "default", Aliases: []string{"auto"}, Help: "The built-in rules of the ch4 device, by nodes, ranks and size",
		Source: "MPICH 5.0.1, maint/tuning/coll", Build: func(c call) {
			name, why := nodeRule(collective, c), "where ranks share nodes"
			if name == "" {
				name, why = flatRule(collective, c)
			}
			Library().Choose(c.Fixed(), collective, name, "MPICH's rule %s", why)
		},
	}
}

// byFlatRule is a call that one of MPICH's algorithms makes inside a node, or among leaders.
func byFlatRule(collective schedule.Collective) pattern.Algorithm {
	return func(c call) {
		name, _ := flatRule(collective, c)
		Library().Entry(collective, name).Run(c.Fixed())
	}
}

// flatRule returns the algorithm that MPICH chooses where it does not split the ranks by node, and the rule in words.
func flatRule(collective schedule.Collective, c call) (name, why string) {
	powerOfTwo := pattern.IsPowerOfTwo(c.N)
	switch collective {
	case schedule.Allreduce:
		if c.Bytes <= 8 || tooShortToHalve(c) {
			return "recursive_doubling", "up to 8 bytes, or for few elements"
		}
		return "reduce_scatter_allgather", "above 8 bytes"
	case schedule.Reduce:
		if c.Bytes <= shortReduce || tooShortToHalve(c) {
			return "binomial", "up to 2 KiB, or for few elements"
		}
		return "reduce_scatter_gather", "above 2 KiB"
	case schedule.Bcast:
		if c.N < fewRanks || c.Bytes <= shortBcast {
			return "binomial", "up to 12 KiB, or below 8 ranks"
		} else if powerOfTwo && c.Bytes <= longBcast {
			return "scatter_recursive_doubling_allgather", "up to 512 KiB, for a power of two"
		}
		return "scatter_ring_allgather", "above 512 KiB, or above 12 KiB unless the ranks are a power of two"
	case schedule.Allgather:
		if powerOfTwo && c.Bytes < 512*units.KiB {
			return "recursive_doubling", "below 512 KiB in all, for a power of two"
		} else if c.Bytes < 80*units.KiB {
			return "brucks", "below 80 KiB in all"
		}
		return "ring", "for large data"
	case schedule.Alltoall:
		if c.N > fewRanks && c.Size <= 256 { // the rule says "below 8", but MPICH tests it as "up to 8" here
			return "brucks", "up to 256 bytes, above 8 ranks"
		} else if c.Size <= 32*units.KiB {
			return "scattered", "up to 32 KiB"
		}
		return "pairwise", "above 32 KiB"
	case schedule.ReduceScatter:
		if c.Bytes < 512*units.KiB {
			return "recursive_halving", "below 512 KiB in all"
		}
		return "pairwise", "from 512 KiB in all"
	case schedule.Barrier:
		return "k_dissemination", "for any number of ranks"
	default:
		return "binomial", "at every size"
	}
}

// The bounds that MPICH's rules use more than once.
const (
	fewRanks    = 8
	shortReduce = 2 * units.KiB
	shortBcast  = 12 * units.KiB
	longBcast   = 512 * units.KiB
)

func tooShortToHalve(c call) bool { return c.Count() < pattern.FloorPower(c.N, 2) }
