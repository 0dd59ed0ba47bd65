package pattern

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// other returns the i-th member that is not the root.
func other(i, root int) int {
	if i >= root {
		return i + 1
	}
	return i
}

// SegmentedFlatBcast has the root send each member all its segments, one by one, before the next member's.
func SegmentedFlatBcast(c Call, segment units.Bytes) {
	all, root := c.All(), c.Root
	segments := all.Segments(segment)
	c.Phase("bcast", (c.N-1)*segments, func(s *Step, r, i int) {
		if r == root {
			s.Send(other(i/segments, root), all.Segment(i%segments, segment))
			return
		}
		for g := range segments {
			s.Recv(root, all.Segment(g, segment))
		}
		s.Steps(1)
	})
}

// SynchronizedGather has the root invite one member at a time, and invite the next once a first
// part of that member's block is in. The rest follows as a second message, even if it is empty.
func SynchronizedGather(c Call, firstPart units.Bytes) {
	root, cut := c.Root, c.Cut
	parts := func(r int) (first, rest Span) {
		block := cut.Block(r)
		first = block.Segment(0, firstPart)
		return first, Span{At: first.End(), Len: block.Len - first.Len}
	}
	c.Phase("gather", max(c.N, 3), func(s *Step, r, i int) {
		if r != root {
			switch first, rest := parts(r); i {
			case 0:
				s.Recv(root, Span{})
			case 1:
				s.Send(root, first)
			default:
				s.Send(root, rest)
			}
			s.Steps(3)
			return
		}
		s.Steps(c.N)
		if i > 0 {
			_, rest := parts(other(i-1, root))
			s.Recv(other(i-1, root), rest)
		}
		if i < c.N-1 {
			first, rest := parts(other(i, root))
			s.Recv(other(i, root), first)
			s.Send(other(i, root), Span{})
			// A wait cannot name the first part, so it leaves open as many rests as would be under way.
			s.LeaveOpen(0, min(i, int(rest.Len/max(first.Len, 1))))
		}
	})
}

// FlatBcast has the root send to all the others together, in ascending order.
func FlatBcast(c Call) { TreeBcast(c, tree.Flat(c.N, c.Root), Together()) }

// FlatReduce has the root take in one member at a time, the highest first.
func FlatReduce(c Call) { TreeReduce(c, tree.Flat(c.N, c.Root).Reversed(), Blocking()) }

// FlatGather has the root receive from so many members at a time, in ascending order.
func FlatGather(c Call, batch int) {
	c.RootCopy(c.Own(c.Root))
	TreeGather(c, tree.Flat(c.N, c.Root), batch)
}

// FlatScatter has the root send to so many members at a time, in ascending order.
func FlatScatter(c Call, batch int) {
	c.RootCopy(c.Own(c.Root))
	TreeScatter(c, tree.Flat(c.N, c.Root), batch)
}
