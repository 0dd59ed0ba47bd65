// Package ompi has the names of Open MPI 5's algorithms, as given to coll_tuned_<collective>_algorithm.
package ompi

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

type (
	call    = schedule.Call
	entries = []catalog.Entry
)

const (
	segment = catalog.Segment

	defaultFanout = 4 // of chains and of the k-nomial tree
	// MaxFanout is the most chains that Open MPI builds.
	MaxFanout = 32
)

// Library returns Open MPI's names. After the default, a collective's entries are in the order of their ids.
func Library() catalog.Library {
	return catalog.Library{Prefix: "ompi", Source: "Open MPI 5.0.10, ompi/mca/coll/base", Entries: catalog.ByCollective{
		schedule.Allreduce: allreduce, schedule.Bcast: bcast, schedule.Reduce: reduce,
		schedule.Allgather: allgather, schedule.Alltoall: alltoall, schedule.ReduceScatter: reduceScatter,
		schedule.Gather: gather, schedule.Scatter: scatter, schedule.Barrier: barrier,
	}.Entries}
}

func selector(collective schedule.Collective) catalog.Entry {
	return catalog.Entry{
		Name: "default", Aliases: []string{"fixed", "ignore"}, Help: "coll_tuned's fixed rules, by ranks and size",
		Source: "Open MPI 5.0.10, coll_tuned_decision_fixed.c", Build: byFixedRules(collective),
	}
}

// byFixedRules also serves the algorithms that call another collective.
func byFixedRules(collective schedule.Collective) func(call) {
	return func(c call) {
		id, why := FixedRule(collective, c)
		name := Library().Entries(collective)[id].Name
		if name == "chain" {
			name = "pipeline" // the fixed rules ask for one chain
		}
		Library().Choose(c.Fixed(), collective, name, "%s", why)
	}
}

// FixedRule returns the id of the algorithm that the fixed rules choose for a call, and the rule in words.
// The rules are the same from Open MPI 4.1 to 5.0.
func FixedRule(collective schedule.Collective, c call) (id int, why string) {
	size := c.Size
	if collective == schedule.ReduceScatter {
		size = c.Bytes
	}
	bands, fewest := fixedRules(collective), 2
	for c.N >= bands[0].below {
		fewest, bands = bands[0].below, bands[1:]
	}
	why = fmt.Sprintf("Open MPI's fixed rule for %d to %d ranks", fewest, bands[0].below-1)
	if len(bands) == 1 {
		why = fmt.Sprintf("Open MPI's fixed rule for %d ranks or more", fewest)
	}
	choices, from := bands[0].choices, ""
	for size >= choices[0].below {
		from, choices = " from "+choices[0].below.String(), choices[1:]
	}
	why += from
	if len(choices) > 1 {
		why += " below " + choices[0].below.String()
	}
	return choices[0].id, why
}

// unless runs an algorithm, or another of Open MPI's where a condition holds.
func unless(collective schedule.Collective, condition func(call) bool, other, why string, algorithm func(call)) func(call) {
	return func(c call) {
		if condition(c) {
			Library().Choose(c, collective, other, "Open MPI falls back on it %s", why)
		} else {
			algorithm(c)
		}
	}
}

const shortVector = "for a vector too short to split"

func fewerElementsThanRanks(c call) bool { return c.Count() < c.N }
