package simgrid

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/pattern"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// In the arrival_* algorithms, every rank reports to rank 0, which lists those that it has heard from and serves them together.
// A schedule cannot look at the clock, so here rank 0 waits for all. That is what SimGrid does when the ranks enter together.

// The sizes of the list of ranks.
const chainList, scatterList units.Bytes = 4096, 512

func (g configured) arrivalBcasts() entries {
	return entries{
		{Name: "arrival_pattern_aware", Like: "pipeline", Help: "Ranks report to rank 0, which chains them behind a list; 8 KiB segments", Build: g.arrivalChain},
		{Name: "arrival_pattern_aware_wait", Like: "pipeline", Help: "The same as arrival_pattern_aware, once all have reported", Build: g.arrivalChain},
		{Name: "arrival_scatter", Like: "scatter_ring", Help: "Ranks report to rank 0, which scatters the data for them to pass round a ring", Build: arrivalScatter},
	}
}

func reportToRankZero(c call) {
	c.Note("Rank 0 waits until all ranks have reported, as in SimGrid when they enter together. SimGrid serves latecomers in later rounds.")
	n := c.N
	c.Phase("report", 1, func(s *schedule.Step, r, _ int) {
		if r > 0 {
			s.SendPacked(0, 1)
		}
		for peer := 1; r == 0 && peer < n; peer++ {
			s.Recv(peer, schedule.Sized(1))
		}
	})
}

// passList sends the list of ranks down the chain 0, 1, 2, ...
func passList(c call) {
	n := c.N
	c.Phase("list", 2, func(s *schedule.Step, r, i int) {
		if i == 0 && r > 0 {
			s.Recv(r-1, schedule.Sized(chainList))
		} else if i == 1 && r < n-1 {
			s.SendPacked(r+1, chainList)
		}
	})
}

func (g configured) arrivalChain(c call) {
	body, rest := wholeSegments(c)
	c.SendAll("to rank 0", c.Root, 0)
	reportToRankZero(c)
	passList(c)
	pattern.TreeBcast(c.Part(body), tree.Chain(c.N), pattern.Flow{Segment: c.Whole(segment), Batch: pattern.All, Ahead: pattern.All, Async: true})
	if rest.Len > 0 {
		g.again(c.Part(rest), g.arrivalChain)
	}
}

func arrivalScatter(c call) {
	if c.Count() < c.N {
		fallBack(c, schedule.Bcast, "default", "for elements that are fewer than the ranks")
		return
	}
	c.SendAll("to rank 0", c.Root, 0)
	reportToRankZero(c)
	others := c.Split(1, c.N-1, func(_, m int) int { return m + 1 }).LongLast()
	c.Phase("scatter", 2*others.N, func(s *schedule.Step, r, i int) {
		switch {
		case r > 0:
			if s.Steps(2); i == 0 {
				s.Recv(0, schedule.Sized(scatterList))
			} else {
				s.Recv(0, others.Block(r-1))
			}
		case i < others.N:
			s.SendPacked(i+1, scatterList)
		default:
			s.Send(i-others.N+1, others.Block(i-others.N))
		}
	})
	pattern.Ring{}.Allgather(others)
}

// arrivalReduce sums along the chain 1, 2, ..., which ends at rank 0.
func arrivalReduce(c call) {
	body, rest := wholeSegments(c)
	n := c.N
	c.Copy(c.Bytes)
	reportToRankZero(c)
	passList(c)
	backwards := c.Part(body).Split(1, n, func(_, m int) int { return (n - m) % n })
	pattern.TreeReduce(backwards, tree.Chain(n), pattern.Flow{Segment: c.Whole(segment), Batch: 1, Ahead: pattern.All, Async: true})
	if root := c.Root; root != 0 {
		c.Phase("to the root", 1, func(s *schedule.Step, r, _ int) {
			switch {
			case r == root:
				s.Recv(0, schedule.Sized(c.Bytes))
			case r == 0 && s.SendPacked(root, c.Bytes): // the whole buffer, of which only the body is summed yet
				s.Carry(body)
			}
		})
	}
	if rest.Len > 0 {
		fallBack(c.Part(rest), schedule.Reduce, "default", "for a partial last segment")
	}
}
