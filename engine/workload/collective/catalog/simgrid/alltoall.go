package simgrid

import (
	"slices"

	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

func alltoall() entries {
	return withSelectors(schedule.Alltoall, mpichAlltoall, slices.Concat(entries{
		{Name: "default", Help: "The same as ompi", Build: byOmpi(schedule.Alltoall)},
		borrowed(schedule.Alltoall, "basic_linear", "linear"),
		{
			Name: "mvapich2_scatter_dest", Like: "linear", Help: "Four ranks at a time, from itself downward",
			Build: pattern.Direct{Order: pattern.ShiftDown, Batch: 4, Self: true}.Alltoall,
		},
		borrowed(schedule.Alltoall, "bruck", "modified_bruck"),
		{Name: "rdb", Like: "recursive_doubling", Help: "With catch-up sends unless the ranks are a power of two", Build: pattern.DoublingAlltoall},
	}, paced("pair", "pairwise", pattern.Xor), paced("ring", "shift", pattern.ShiftUp), meshes(pattern.Grid.Alltoall)))
}

// paced returns an exchange of one Sendrecv at a time, and its three forms with more synchronisation.
func paced(name, like string, order pattern.Order) entries {
	d := pattern.Direct{Order: order, Batch: 1}
	row := func(suffix, help string, build pattern.Algorithm) catalog.Entry {
		e := catalog.Entry{Name: name + suffix, Like: like, Help: help, Build: build}
		if order == pattern.Xor {
			e.Needs = catalog.PowerOfTwo().Else("ring" + suffix)
		}
		return e
	}
	return entries{
		row("", "One Sendrecv at a time", catalog.CopyOwn(d.Alltoall)),
		row("_light_barrier", "With a 1-byte handshake between steps", catalog.CopyOwn(d.Handshakes)),
		row("_mpi_barrier", "With a barrier before every step", d.Barriers),
		row("_one_barrier", "After one barrier", func(c call) {
			pattern.FlatBarrier(c)
			catalog.CopyOwn(d.Alltoall)(c)
		}),
	}
}
