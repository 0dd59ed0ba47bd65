package pattern

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// SplitBinaryBcast sends half of the buffer down each side of a binary tree. Members of the two
// sides then swap halves in pairs, and the root serves one that is left without a partner.
func SplitBinaryBcast(c Call, segment units.Bytes) {
	c = c.FromRoot()
	halves := [2]Span{c.All().Share(1, 2, c.Element), c.All().Share(0, 2, c.Element)} // of even and odd members
	treeBcast(c, tree.Interleaved(c.N), Flow{Segment: segment, Batch: 1, Ahead: 1}, halves)
	last := c.N - 1
	c.Phase("swap", 1, func(s *Step, r, _ int) {
		switch partner := (r - 1) ^ 1 + 1; {
		case r == 0 && last%2 == 1:
			s.Send(last, halves[0])
		case r == 0:
		case partner > last:
			s.Recv(0, halves[0])
		default:
			s.Sendrecv(partner, halves[r&1], partner, halves[partner&1])
		}
	})
}
