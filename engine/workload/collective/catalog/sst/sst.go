// Package sst has SST/macro's built-in collectives. They bypass its MPI protocols.
package sst

import (
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Library returns SST/macro's names.
func Library() catalog.Library {
	return catalog.Library{Prefix: "sst", Source: "SST/macro 16.0.0, sumi", Entries: entries}
}

func entries(collective schedule.Collective) []catalog.Entry {
	row := func(like, help string, build pattern.Algorithm) []catalog.Entry {
		return []catalog.Entry{{Name: "default", Like: like, Help: help, Build: func(c schedule.Call) { build(c.Over(program.Builtin)) }}}
	}
	switch collective {
	case schedule.Allreduce:
		return row("rabenseifner", "Halving and doubling over the next power of two, with the lowest ranks in two roles each", pattern.TwoRoleAllreduce)
	case schedule.Bcast:
		return row("binomial", "The farthest child first, with all of a rank's sends posted together", func(c schedule.Call) {
			pattern.TreeBcast(c.FromRoot(), tree.BinomialFarFirst(c.N), pattern.Together())
		})
	case schedule.Barrier:
		return row("dissemination", "Signals r - 1, r - 2, r - 4, ...", func(c schedule.Call) { pattern.Dissemination(c, 2, pattern.Down) })
	default:
		return nil
	}
}
