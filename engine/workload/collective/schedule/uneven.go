package schedule

import "github.com/toruscope/toruscope/engine/units"

// Even returns the collective of which k is the v form, or else k.
func (k Collective) Even() Collective {
	switch k {
	case Allgatherv, Alltoallv, Gatherv, Scatterv:
		return k[:len(k)-1]
	default:
		return k
	}
}

// TakesSizes reports whether the blocks of the collective may differ in size.
func (k Collective) TakesSizes() bool { return k != k.Even() || k == ReduceScatter }

// Start returns where a block of the data starts; for the block after the last, where the data ends.
func (p *Problem) Start(block int) units.Bytes {
	if p.Offsets != nil {
		return p.Offsets[block]
	}
	return units.Bytes(block) * p.Size
}

// Uneven reports whether the problem's blocks differ in size. Size is then only their mean.
func (c *Call) Uneven() bool { return c.schedule.Offsets != nil }

// Own returns the size of a member's own block: in an alltoall, of the one that it sends itself.
func (c *Call) Own(r int) units.Bytes {
	switch {
	case !c.Uneven():
		return c.Size
	case c.pairs != nil:
		return c.Pair(r, r).Len
	default:
		return c.Block(r).Len
	}
}
