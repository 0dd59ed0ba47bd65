package pattern

import (
	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/workload/collective/tree"
)

// subtrees returns the call on a buffer in which the blocks of each subtree are adjacent, and where they are.
func subtrees(c Call, t *tree.Tree) (Call, func(v int) Span) {
	ranges := t.Ranges()
	c = c.Reordered(func(i int) int { return int(ranges.Order[i]) })
	cut := c.Cut
	return c, func(v int) Span { return cut.Blocks(int(ranges.First[v]), int(ranges.Size[v])) }
}

// TreeGather collects the blocks up a tree. Each message carries those of a subtree.
func TreeGather(c Call, t *tree.Tree, batch int) {
	c, below := subtrees(c, t)
	treeGather(c, t, batch, func(v int) (Span, Span) { return below(v), Span{} })
}

// InPlaceGather is a k-nomial gather, one level at a time, straight into the root's buffer. The
// child of the root whose blocks run round the end of that buffer sends them in two messages.
func InPlaceGather(c Call, radix int) {
	end := c.N - c.Root
	c = c.FromRoot()
	t := tree.Knomial(c.N, radix)
	sizes := t.Ranges().Size
	treeGather(c, t, radix-1, func(v int) (Span, Span) {
		size := int(sizes[v])
		if t.Parent(v) == 0 && v < end && end < v+size {
			return c.Blocks(v, end-v), c.Blocks(end, v+size-end)
		}
		return c.Blocks(v, size), Span{}
	})
}

// treeGather sends the second span of a subtree, unless it is empty, as a message of its own.
func treeGather(c Call, t *tree.Tree, batch int, below func(v int) (Span, Span)) {
	c.Phase("gather", 1+whole.CeilDiv(t.Widest(), batch), func(s *Step, r, i int) {
		children := t.Degree(r)
		s.Steps(1 + whole.CeilDiv(children, batch))
		for j := i * batch; j < min((i+1)*batch, children); j++ {
			head, tail := below(t.Child(r, j))
			s.Recv(t.Child(r, j), head)
			if tail.Len > 0 {
				s.Recv(t.Child(r, j), tail)
			}
			if t.Parent(r) != tree.None {
				s.Scratch(head.Len)
			}
		}
		if parent := t.Parent(r); i*batch >= children && parent != tree.None {
			head, tail := below(r)
			s.Send(parent, head)
			if tail.Len > 0 {
				s.Send(parent, tail)
			}
		}
	})
}

// TreeScatter hands the blocks down a tree. Each message carries those of a subtree.
func TreeScatter(c Call, t *tree.Tree, batch int) { treeScatter(c, t, batch, true) }

// treeScatter is a scatter of its own if alone is set. As part of a bcast it sends no empty message, and needs no temporary buffer.
func treeScatter(c Call, t *tree.Tree, batch int, alone bool) {
	c, below := subtrees(c, t)
	f := Flow{Batch: batch}
	c.Phase("scatter", 1+whole.CeilDiv(t.Widest(), batch), func(s *Step, r, i int) {
		children := t.Degree(r)
		turns := whole.CeilDiv(children, batch)
		s.Steps(1 + turns)
		if i == 0 {
			if parent, own := t.Parent(r), below(r); parent != tree.None && (alone || own.Len > 0) {
				s.Recv(parent, own)
				if alone && children > 0 {
					s.Scratch(own.Len)
				}
			}
			return
		}
		for j, end := f.batch(i-1, turns, children); j < end; j++ {
			if part := below(t.Child(r, j)); alone || part.Len > 0 {
				s.Send(t.Child(r, j), part)
			}
		}
	})
}
