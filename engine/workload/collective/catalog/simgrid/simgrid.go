// Package simgrid has the names of SimGrid 3.32's algorithms, as given to --cfg=smpi/<collective>.
// One that calls another collective gets that one's default.
package simgrid

import (
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog/ompi"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

type (
	call    = schedule.Call
	entries = []catalog.Entry
)

// Library returns SimGrid's names.
func Library() catalog.Library { return configured{}.library() }

// configured is SimGrid with an algorithm set. Some algorithms leave the end of the data to a second
// call of their collective, which goes to themselves unless a selector is what was set.
type configured struct{ selector pattern.Algorithm }

func (g configured) library() catalog.Library {
	return catalog.Library{Prefix: "simgrid", Source: "SimGrid 3.32, src/smpi/colls", Entries: catalog.ByCollective{
		schedule.Allreduce: g.allreduce, schedule.Bcast: g.bcast, schedule.Reduce: reduce,
		schedule.Allgather: allgather, schedule.Alltoall: alltoall, schedule.ReduceScatter: reduceScatter,
		schedule.Gather: gather, schedule.Scatter: scatter, schedule.Barrier: barrier,
		schedule.Allgatherv: allgatherv, schedule.Alltoallv: alltoallv, schedule.Gatherv: gatherv, schedule.Scatterv: scatterv,
	}.Entries}
}

// again makes the second call.
func (g configured) again(c call, self pattern.Algorithm) {
	if g.selector != nil {
		self = g.selector
	}
	self(c)
}

// ompiNames returns what SimGrid runs for each of Open MPI's algorithm ids, from 1.
func ompiNames(collective schedule.Collective) []string {
	switch collective {
	case schedule.Allreduce:
		return []string{"redbcast", "redbcast", "rdb", "lr", "ompi_ring_segmented", "rab_rdb"}
	case schedule.Bcast:
		return []string{
			"NTSL", "ompi_pipeline", "ompi_pipeline", "ompi_split_bintree", "NTSB", "binomial_tree",
			"mvapich2_knomial_intra_node", "scatter_rdb_allgather", "scatter_LR_allgather",
		}
	case schedule.Reduce:
		return []string{"ompi_basic_linear", "ompi_chain", "ompi_pipeline", "ompi_binary", "ompi_binomial", "ompi_in_order_binary", "ompi_basic_linear"}
	case schedule.Allgather:
		return []string{"NTSLR_NB", "bruck", "rdb", "ring", "ompi_neighborexchange", "pair"}
	case schedule.Alltoall:
		return []string{"basic_linear", "pair", "bruck", "basic_linear", "basic_linear"}
	case schedule.ReduceScatter:
		return []string{"default", "ompi_basic_recursivehalving", "ompi_ring", "ompi_butterfly"}
	case schedule.Gather:
		return []string{"ompi_basic_linear", "ompi_binomial", "ompi_linear_sync"}
	case schedule.Scatter:
		return []string{"ompi_basic_linear", "ompi_binomial", "ompi_linear_nb"}
	default:
		return []string{"ompi_basic_linear", "ompi_basic_linear", "ompi_recursivedoubling", "ompi_bruck", "ompi_two_procs", "ompi_tree"}
	}
}

func byOmpi(collective schedule.Collective) pattern.Algorithm {
	return func(c call) {
		id, why := ompi.FixedRule(collective, c)
		configured{byOmpi(collective)}.library().Choose(c, collective, ompiNames(collective)[id-1], "%s", why)
	}
}

// withSelectors adds the four selectors to a collective's entries.
func withSelectors(collective schedule.Collective, mpich pattern.Algorithm, rows entries) entries {
	rows = append(rows,
		catalog.Entry{Name: "ompi", Help: "Open MPI 4.1's fixed rules, by ranks and size, over SimGrid's algorithms", Build: byOmpi(collective)},
		catalog.Entry{Name: "mpich", Help: "MPICH 3.3's thresholds, over SimGrid's algorithms", Build: mpich},
	)
	return append(rows, tableSelectors(collective)...)
}

// tableSelectors returns the two selectors that are tables of thresholds.
func tableSelectors(collective schedule.Collective) entries {
	return entries{
		{Name: "mvapich2", Help: "MVAPICH2 1.9's tables, by ranks, ranks per node and size", Build: byMvapich2(collective)},
		{Name: "impi", Help: "Intel MPI 4.1's choices, by ranks, ranks per node and size", Build: byImpi(collective)},
	}
}

// fallBack runs what SimGrid does where the algorithm that was asked for does not apply.
func fallBack(c call, collective schedule.Collective, name, why string) {
	Library().Choose(c, collective, name, "SimGrid falls back on it %s", why)
}

// borrowed returns the row for an algorithm that SimGrid took unchanged from Open MPI.
func borrowed(collective schedule.Collective, name, original string) catalog.Entry {
	e := ompi.Library().Entry(collective, original)
	e.Name, e.Aliases = name, nil
	return e
}
