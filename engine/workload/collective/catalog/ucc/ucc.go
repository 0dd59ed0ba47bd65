// Package ucc has the names of the algorithms in UCC's TL/UCP, as given to UCC_TL_UCP_TUNE.
package ucc

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

type (
	call    = schedule.Call
	entries = []catalog.Entry
)

const (
	radix     = catalog.Radix
	teamRadix = catalog.Radix | catalog.Memory

	defaultRadix = 4
	barrierRadix = 8
	mostReduced  = 9 // vectors that UCC combines in one operation
)

// Library returns UCC's names.
func Library() catalog.Library {
	return catalog.Library{Prefix: "ucc", Source: "UCC 1.8, src/components/tl/ucp", Entries: catalog.ByCollective{
		schedule.Allreduce: allreduce, schedule.Bcast: bcast, schedule.Reduce: reduce,
		schedule.Allgather: allgather, schedule.Alltoall: alltoall, schedule.ReduceScatter: reduceScatter,
		schedule.Gather: gather, schedule.Scatter: scatter, schedule.Barrier: barrier,
	}.Entries}
}

// splitRadix settles the radix of an algorithm that splits the vector or blocks. A size too short for that takes 2.
func splitRadix(c call, wanted int) int {
	k, count := min(wanted, c.N), int(c.Size/c.Element)
	if k > 2 && (k-1 > count || (count+k-1)/k*(k-1) > count) {
		c.Note("UCC takes radix 2 in place of %d, since %d elements are too few to split.", k, count)
		k = 2
	}
	return c.WithRadix(k).Radix(k)
}

// orDefault returns the user's radix, or else UCC's usual one.
func orDefault(c call) int { return cmp.Or(c.WantRadix, defaultRadix) }

// selector returns the row for UCC's own choice.
func selector(collective schedule.Collective, help string, knobs catalog.Knobs, choose func(call) (name, why string)) catalog.Entry {
	return catalog.Entry{Name: "default", Help: help, Knobs: knobs, Build: func(c call) {
		name, why := choose(c)
		Library().Choose(c, collective, name, "UCC's choice %s", why)
	}}
}

// bySize chooses one algorithm below a size, and another from it on.
func bySize(limit units.Bytes, below, from string) func(call) (string, string) {
	return func(c call) (string, string) {
		if c.Bytes < limit {
			return below, "below " + limit.String()
		}
		return from, "from " + limit.String()
	}
}

func always(name string) func(call) (string, string) {
	return func(call) (string, string) { return name, "at every size" }
}
