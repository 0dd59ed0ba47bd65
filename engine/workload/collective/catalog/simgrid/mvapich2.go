package simgrid

import (
	"strings"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/catalog"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// byMvapich2 is SimGrid's selector after MVAPICH2.
func byMvapich2(collective schedule.Collective) pattern.Algorithm {
	if collective == schedule.Gather {
		return func(c call) { fallBack(c, collective, "mpich", "until some other collective has looked for the nodes") }
	}
	return byMvapich2Table(collective)
}

// byMvapich2Table follows the table, in which "a/b" runs a among the nodes' leaders and b inside the nodes.
func byMvapich2Table(collective schedule.Collective) pattern.Algorithm {
	return func(c call) {
		size := c.Size
		switch collective {
		case schedule.ReduceScatter:
			size = c.Bytes
		case schedule.Allgatherv:
			size = (c.Bytes + units.Bytes(c.N) - 1) / units.Bytes(c.N)
		}
		name, why := mvapich2Thresholds.choose(c, collective, size)
		name = mvapich2Exception(c, collective, name)
		between, inside, twoLevels := strings.Cut(name, "/")
		if !twoLevels {
			Library().Choose(c, collective, name, "MVAPICH2's table, %s", why)
			return
		}
		c.Note("The %s of %d ranks runs simgrid:%s among the nodes' leaders, and simgrid:%s inside the nodes: MVAPICH2's table, %s.",
			collective, c.N, between, inside, why)
		runInTwoLevels(c, collective, between, inside)
	}
}

// mvapich2Exception returns what MVAPICH2 runs where the choice of its table does not suit the call.
func mvapich2Exception(c call, collective schedule.Collective, name string) string {
	scattered := !c.Nodes().Consecutive()
	switch {
	case name == "scatter_gather" && !splittable(c):
		return "binomial"
	case name == "mpich_rdb" && !pattern.IsPowerOfTwo(c.N):
		return "ompi_bruck"
	case scattered && (collective == schedule.Gather || name == "mvapich2_smp"):
		return "mpich"
	case scattered && collective == schedule.Scatter && strings.Contains(name, "/"):
		return "ompi_binomial"
	}
	return name
}

func runInTwoLevels(c call, collective schedule.Collective, between, inside string) {
	named := func(name string) pattern.Algorithm {
		if name == "mpich" { // a bcast, which does not split one level by node again
			return mpichBcastBySize
		}
		return Library().Entry(collective, name).Run
	}
	switch collective {
	case schedule.Allreduce:
		catalog.CopyAll(func(c call) {
			pattern.TwoLevel{Nodes: c.Nodes(), In: defaultReduce, Between: named(between), Out: binomialBcast}.Allreduce()
		})(c)
	case schedule.Bcast:
		twoLevelBcast(c, named(between), named(inside))
	case schedule.Reduce:
		twoLevelReduce(named(between), func(c call) {
			// The flat reduce goes through shared memory, which has room for 128 KiB a rank.
			if inside == "ompi_basic_linear" && c.Bytes >= units.Bytes(c.N)*128*units.KiB {
				knomialReduce(c)
			} else {
				named(inside)(c)
			}
		})(c)
	default:
		twoLevelScatter(named(between), named(inside))(c)
	}
}

func twoLevelBcast(c call, between, inside pattern.Algorithm) {
	nodes := c.Nodes()
	c.SendAll("from the root", c.Root, nodes.RootLeader())
	pattern.TwoLevel{Nodes: nodes, Between: between, Out: inside}.Bcast()
}

// mvapich2BcastParts are two routines of MVAPICH2's bcast that SimGrid also offers by name.
func mvapich2BcastParts() entries {
	return entries{
		{Name: "mvapich2_inter_node", Like: "two_level", Help: "MPICH's rule among leaders. SimGrid stops there; this goes on inside the nodes", Build: func(c call) {
			twoLevelBcast(c, mpichBcastBySize, mpichBcastBySize)
		}},
		{Name: "mvapich2_intra_node", Help: "Binomial, two levels or scatter and ring, by ranks and size", Build: func(c call) {
			switch few := c.N <= 64; {
			case few && c.Bytes <= 16*units.KiB:
				binomialBcast(c)
			case few && c.Bytes >= 512*units.KiB:
				scatterThenRing(c)
			case c.Bytes <= 128*units.KiB:
				twoLevelBcast(c, mpichBcastBySize, mpichBcastBySize)
			default:
				twoLevelBcast(c, mpichBcastBySize, knomialBcast)
			}
		}},
	}
}
