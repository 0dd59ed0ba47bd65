package pattern

import "github.com/toruscope/toruscope/engine/workload/collective/tree"

// TreeBarrier signals up a tree, and releases down it in the opposite order.
func TreeBarrier(c Call, t *tree.Tree, batch int) {
	TreeReduce(c.Named("arrive"), t, Flow{Batch: batch})
	TreeBcast(c.Named("release"), t.Reversed(), Flow{Batch: batch})
}

// FlatBarrier has all report to member 0, which releases them in ascending order.
func FlatBarrier(c Call) {
	n := c.N
	c.Phase("barrier", 2, func(s *Step, r, i int) { flatBarrierStep(s, r, i, n) })
}

func flatBarrierStep(s *Step, r, i, n int) {
	first, end := 0, 1
	if r == 0 {
		first, end = 1, n
	}
	for peer := first; peer < end; peer++ {
		if (i == 0) == (r == 0) {
			s.Recv(peer, Span{})
		} else {
			s.Send(peer, Span{})
		}
	}
}

// DoublingBarrier is recursive doubling, where those beyond a power of two report to the lowest members.
func DoublingBarrier(c Call) { RecursiveBarrier(c, 2, LowStay) }
