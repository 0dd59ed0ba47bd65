package simgrid

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// SimGrid's selector after MPICH. Its allreduce, reduce and bcast first split the ranks by node,
// and the rules by size then serve inside a level.

func mpich(c call, collective schedule.Collective, name, why string) {
	Library().Choose(c, collective, name, "MPICH's rule %s", why)
}

func mpichAlways(collective schedule.Collective, name string) pattern.Algorithm {
	return func(c call) { mpich(c, collective, name, "at every size") }
}

func splittable(c call) bool { return c.Count() >= pattern.FloorPower(c.N, 2) }

func mpichAllreduceBySize(c call) {
	if c.Bytes > 2*units.KiB && splittable(c) {
		mpich(c, schedule.Allreduce, "rab_rdb", "above 2 KiB")
	} else {
		mpich(c, schedule.Allreduce, "rdb", "up to 2 KiB, or for few elements")
	}
}

func mpichReduceBySize(c call) {
	if c.Bytes >= 2*units.KiB && splittable(c) {
		mpich(c, schedule.Reduce, "scatter_gather", "from 2 KiB")
	} else {
		mpich(c, schedule.Reduce, "binomial", "below 2 KiB, or for few elements")
	}
}

func mpichBcast(c call) {
	if c.Nodes().Even() {
		mpich(c, schedule.Bcast, "SMP_binomial", "where all nodes hold as many ranks")
	} else {
		mpichBcastBySize(c)
	}
}

func mpichBcastBySize(c call) {
	switch {
	case c.Bytes < 12*units.KiB || c.N <= 8:
		mpich(c, schedule.Bcast, "binomial_tree", "below 12 KiB, or up to 8 ranks")
	case c.Bytes < 512*units.KiB && c.N%2 == 0:
		mpich(c, schedule.Bcast, "scatter_rdb_allgather", "below 512 KiB for an even number of ranks")
	default:
		mpich(c, schedule.Bcast, "scatter_LR_allgather", "from 512 KiB, or for an odd number of ranks")
	}
}

func mpichAllgather(c call) {
	switch {
	case c.Bytes < 512*units.KiB && pattern.IsPowerOfTwo(c.N):
		mpich(c, schedule.Allgather, "rdb", "below 512 KiB in all, for a power of two")
	case c.Bytes <= 80*units.KiB:
		mpich(c, schedule.Allgather, "bruck", "up to 80 KiB in all")
	default:
		mpich(c, schedule.Allgather, "ring", "for large data")
	}
}

func mpichAlltoall(c call) {
	switch {
	case c.Size < 256 && c.N >= 8:
		mpich(c, schedule.Alltoall, "bruck", "below 256 bytes, from 8 ranks")
	case c.Size < 32*units.KiB:
		mpich(c, schedule.Alltoall, "mvapich2_scatter_dest", "below 32 KiB")
	case c.N%2 == 1:
		mpich(c, schedule.Alltoall, "pair", "from 32 KiB, for an odd number of ranks")
	default:
		mpich(c, schedule.Alltoall, "ring", "from 32 KiB")
	}
}

func mpichReduceScatter(c call) {
	if c.Count() > 524288 { // SimGrid counts elements here, not bytes
		mpich(c, schedule.ReduceScatter, "mpich_pair", "above 524,288 elements in all")
	} else {
		mpich(c, schedule.ReduceScatter, "mpich_rdb", "up to 524,288 elements in all")
	}
}
