package pattern

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// DoublingAllgather is MPICH's recursive doubling. Nobody is folded away: a member whose peer does
// not exist gets that round's data from a neighbour whose peer does.
func DoublingAllgather(c Call) {
	for _, d := range powers(c.N, 2) {
		c.Phase("allgather", 1, func(s *Step, r, _ int) {
			if peer := r ^ d; peer < c.N {
				s.Sendrecv(peer, groupBlocks(&c, r, d), peer, groupBlocks(&c, peer, d))
			}
		})
		missed := groupBlocks(&c, c.N-1, d)
		catchUp(c, "allgather", d, func(s *Step, to int) { s.Send(to, missed) }, func(s *Step, from int) { s.Recv(from, missed) })
	}
}

// DoublingReduceScatter is the same pattern, where a member sends all blocks but those of its own group.
func DoublingReduceScatter(c Call) {
	others := func(r, d int) units.Bytes { return c.Bytes - groupBlocks(&c, r, d).Len }
	for _, d := range powers(c.N, 2) {
		c.Phase("reduce-scatter", 1, func(s *Step, r, _ int) {
			if peer := r ^ d; peer < c.N {
				s.Send(peer, Span{At: groupBlocks(&c, r, d).End(), Len: others(r, d)})
				s.Combine(peer, schedule.Sized(others(peer, d)))
			}
		})
		missed := others(c.N-1, d)
		catchUp(c, "reduce-scatter", d, func(s *Step, to int) { s.Relay(to, missed) },
			func(s *Step, from int) { s.Combine(from, schedule.Sized(missed)) })
	}
}

// DoublingAlltoall gives every member every send buffer, from which it then picks its blocks.
func DoublingAlltoall(c Call) {
	DoublingAllgather(c)
	c.Copy(c.Block(0).Len)
}

// groupBlocks returns the blocks of the aligned group of d members that r is in.
func groupBlocks(c *Call, r, d int) Span {
	first := r &^ (d - 1)
	return c.Blocks(first, min(d, c.N-first))
}

// catchUp spreads what came from the last, incomplete group of d members through the group before it.
func catchUp(c Call, name string, d int, send, recv func(s *Step, peer int)) {
	first := (c.N - 1) &^ (2*d - 1)
	served := c.N - first - d
	if served <= 0 || served == d {
		return
	}
	c.Phase(name, len(powers(d, 2)), func(s *Step, r, i int) {
		if r < first || r >= first+d {
			s.Steps(1)
			return
		}
		gap := d >> (i + 1)
		low, high := r&^gap, r|gap
		switch edge := r&^(2*gap-1) + served; {
		case low >= edge || high < edge:
		case r == low:
			send(s, high)
		default:
			recv(s, low)
		}
	})
}
