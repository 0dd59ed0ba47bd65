package generic

import (
	"slices"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
)

// The v forms run the algorithms of the even ones. Every rank is taken to know the sizes of the blocks that it passes on.

func allgatherv() entries {
	return append(allgather(), catalog.Entry{
		Name: "segmented_ring", Help: "A ring that passes on one segment at a time, 256 KiB by default, so that a large block does not hold it up",
		Cost: "S·α + (p-1)mβ", Source: "MPICH, src/mpi/coll/allgatherv", Knobs: segment,
		Build: func(c call) { pattern.SegmentedRingAllgather(c, c.Segment(256*units.KiB)) },
	})
}

// alltoallv leaves out the algorithms that share whole send buffers, which suit only tiny and equal blocks.
func alltoallv() entries {
	return slices.DeleteFunc(alltoall(), func(e catalog.Entry) bool { return e.Name == "recursive_doubling" || e.Name == "grid" })
}

// flatFirst makes the flat tree the default. Libraries use it, since MPI tells only the root all the sizes.
func flatFirst(even func() entries) func() entries {
	return func() entries {
		rows := even()
		i := slices.IndexFunc(rows, func(e catalog.Entry) bool { return e.Name == "flat" })
		return slices.Concat(rows[i:i+1], rows[:i], rows[i+1:])
	}
}
