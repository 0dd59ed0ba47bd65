package pattern

import (
	"math/bits"
)

// TwoRoleAllreduce is recursive halving and doubling over the next power of two, so that the lowest
// members play two adjacent roles each.
func TwoRoleAllreduce(c Call) {
	rounds := bits.Len(uint(c.N - 1))
	doubles, all, element := 1<<rounds-c.N, c.All(), c.Element
	// exchange calls post for each of r's roles that has a peer elsewhere in a round.
	exchange := func(r, round int, post func(peer int, kept, given Span)) {
		for role := r + min(r, doubles); role < r+1+min(r+1, doubles); role++ {
			kept, given := all, all
			for bit := range round + 1 {
				half := role >> bit & 1
				kept, given = kept.Share(half, 2, element), kept.Share(1-half, 2, element)
			}
			other := role ^ 1<<round
			if peer := max(other/2, other-doubles); peer != r {
				post(peer, kept, given)
			}
		}
	}
	c.Phase("reduce-scatter", rounds, func(s *Step, r, i int) {
		exchange(r, i, func(peer int, kept, given Span) {
			s.Send(peer, given)
			s.Combine(peer, kept)
		})
	})
	c.Phase("allgather", rounds, func(s *Step, r, i int) {
		exchange(r, rounds-1-i, func(peer int, kept, given Span) {
			s.Send(peer, kept)
			s.Recv(peer, given)
		})
	})
}
