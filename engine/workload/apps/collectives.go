package apps

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// communicators are groups of ranks, all of one size, that make the same collectives side by side, as SST/macro's MPI makes them.
type communicators struct {
	job    *Job
	groups [][]program.Rank // nil for the one of all ranks
	size   int
	// With smp_optimize, if each group has the same number of ranks, above one, on each of its nodes:
	inNode, leaders *communicators
}

func (j *Job) communicators(groups [][]program.Rank) *communicators {
	c := j.flat(groups)
	if !j.ByNode {
		return c
	}
	if groups == nil {
		groups = traffic.Lines([]int{j.ranks()}, []int{0})
	}
	var inNode, leaders [][]program.Rank
	for _, group := range groups {
		var firsts []program.Rank
		places := map[topology.Node]int{} // in inNode
		for _, r := range group {
			if _, seen := places[j.NodeOf[r]]; !seen {
				places[j.NodeOf[r]], inNode, firsts = len(inNode), append(inNode, nil), append(firsts, r)
			}
			inNode[places[j.NodeOf[r]]] = append(inNode[places[j.NodeOf[r]]], r)
		}
		leaders = append(leaders, firsts)
	}
	if each := len(inNode[0]); each > 1 && !slices.ContainsFunc(inNode, func(ranks []program.Rank) bool { return len(ranks) != each }) {
		c.inNode, c.leaders = j.flat(inNode), j.flat(leaders)
	}
	return c
}

func (j *Job) flat(groups [][]program.Rank) *communicators {
	if groups == nil {
		return &communicators{job: j, size: j.ranks()}
	}
	return &communicators{job: j, groups: groups, size: len(groups[0])}
}

func barrier() Call {
	return Call{Name: "MPI_Barrier", Collective: collective.Request{Collective: "barrier", Algorithm: "sst:default"}}
}

// Finalize returns the barrier that MPI_Finalize is.
func Finalize() Call { return named("MPI_Finalize", []Call{barrier()})[0] }

// Init returns what MPI_Init does before its allreduce: under smp_optimize, the ranks find out who shares a node.
func Init(j *Job) []Call {
	if !j.ByNode {
		return nil
	}
	return named("MPI_Init", append([]Call{barrier()}, j.communicators(nil).findNodes()...))
}

// split makes the communicators out of that of all ranks, which gather three ints from each.
func (c *communicators) split() []Call {
	return named("MPI_Comm_split", append(c.job.communicators(nil).allgather(3*intSize), c.findNodes()...))
}

// findNodes gathers an int from each member. Unlike an application's, these buffers hold data, so it is copied as it arrives, and rotated into place.
func (c *communicators) findNodes() []Call {
	if c.inNode == nil {
		return nil
	}
	calls := c.job.flat(c.groups).allgather(intSize)
	if c.job.Copies {
		calls[len(calls)-1].CopiedBelow = c.job.MPI.EagerCutoff
	}
	if c.job.Allgather != bruck {
		return calls
	}
	return append(calls, c.copies(func(member int) []int {
		if member == 0 {
			return nil
		}
		return []int{c.size, c.size - member, member}
	}, intSize)...)
}

const bruck = "bruck"

func (c *communicators) alltoall(block units.Bytes) []Call {
	var calls []Call
	switch {
	case c.inNode != nil:
		ofNode := block * units.Bytes(c.inNode.size)
		calls = slices.Concat(c.inNode.copyOwn(ofNode), c.inNode.call(collective.Request{Collective: "gather", Algorithm: "binomial", Window: 1, Size: ofNode}),
			c.leaders.alltoall(ofNode), c.shareInNode(block))
	case c.job.Alltoall == bruck: // after a rotation, in two pieces
		calls = append(c.copies(func(member int) []int { return []int{c.size - member, member} }, block),
			c.call(collective.Request{Collective: "alltoall", Algorithm: bruck, Radix: "2", Size: block})...)
	default:
		calls = c.call(collective.Request{Collective: "alltoall", Algorithm: "shift", Window: 3, Size: block})
	}
	return named("MPI_Alltoall", calls)
}

func (c *communicators) allgather(block units.Bytes) []Call {
	var calls []Call
	switch {
	case c.inNode != nil:
		calls = slices.Concat(c.inNode.allgather(block), c.leaders.allgather(block*units.Bytes(c.inNode.size)), c.shareInNode(block))
	case c.job.Allgather == bruck: // which first moves a member's block to the front
		calls = append(c.copies(func(member int) []int { return []int{min(member, 1)} }, block),
			c.call(collective.Request{Collective: "allgather", Algorithm: bruck, Radix: "2", Size: block})...)
	default:
		calls = c.call(collective.Request{Collective: "allgather", Algorithm: "ring", Size: block})
	}
	return named("MPI_Allgather", calls)
}

// shareInNode has each leader broadcast a block for every member.
func (c *communicators) shareInNode(block units.Bytes) []Call {
	return c.inNode.call(collective.Request{Collective: "bcast", Algorithm: "sst:default", Size: block * units.Bytes(c.size)})
}

func (c *communicators) call(r collective.Request) []Call {
	return []Call{{Collective: r, Groups: c.groups}}
}

func (c *communicators) copyOwn(block units.Bytes) []Call {
	return c.copies(func(int) []int { return []int{1} }, block)
}

// copies has each member make copies of so many blocks, one after another.
func (c *communicators) copies(blocks func(member int) []int, block units.Bytes) []Call {
	if !c.job.Copies {
		return nil
	}
	return []Call{{Groups: c.groups, Pattern: func(at traffic.Place, step *program.Step) bool {
		counts := blocks(int(at.Rank))
		if at.Step < len(counts) {
			step.Work.Buffer = units.Bytes(counts[at.Step]) * block
		}
		return at.Step < len(counts)
	}}}
}

func named(name string, calls []Call) []Call {
	for i := range calls {
		calls[i].Name = name
	}
	return calls
}
