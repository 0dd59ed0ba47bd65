package simgrid

import (
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// byImpi is SimGrid's selector after Intel MPI.
func byImpi(collective schedule.Collective) pattern.Algorithm {
	return func(c call) {
		size := c.Size
		if collective == schedule.ReduceScatter || collective == schedule.Allgatherv {
			size = c.Bytes
		}
		name, why := impiThresholds.choose(c, collective, size)
		if name == "mvapich2" {
			c.Note("Intel MPI's table leaves the %s to MVAPICH2's, %s.", collective, why)
			byMvapich2Table(collective)(c)
			return
		}
		configured{byImpi(collective)}.library().Choose(c, collective, name, "Intel MPI's table, %s", why)
	}
}
