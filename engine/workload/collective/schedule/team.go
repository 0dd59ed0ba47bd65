package schedule

import "github.com/toruscope/toruscope/engine/units"

// team is one or more disjoint groups of ranks, all of one size, that run a phase side by side.
// A seat is a position in the list of all its ranks, group after group.
type team struct {
	size     int
	rotation int     // the seat in each group that is member 0
	ranks    []int32 // by seat, group after group; nil for the one group of all ranks
	seats    []int32 // by rank; -1 for a rank that is in no group
}

// find returns a rank's number in its group, or -1, and the first seat of that group.
func (t *team) find(rank int) (member, base int) {
	if t.ranks != nil {
		seat := int(t.seats[rank])
		if seat < 0 {
			return -1, 0
		}
		rank = seat
		if seat >= t.size {
			rank = seat % t.size
		}
		base = seat - rank
	}
	member = rank - t.rotation
	if member < 0 {
		member += t.size
	}
	return member, base
}

// rank is the inverse of find.
func (t *team) rank(member, base int) int {
	member = t.seat(member)
	if t.ranks != nil {
		return int(t.ranks[base+member])
	}
	return member
}

// seat returns a member's position in its group: (member + rotation) mod size, without dividing.
func (t *team) seat(member int) int {
	if member += t.rotation; member >= t.size {
		return member - t.size
	}
	return member
}

func (t *team) groups() int { return max(len(t.ranks)/t.size, 1) }

// FromRoot renumbers the members, and their blocks with them, so that the root is member 0.
func (c Call) FromRoot() Call {
	root := c.Root
	if root == 0 {
		return c
	}
	c.Root, c.team.rotation = 0, Wrap(c.team.rotation+root, c.N)
	if !c.owned {
		return c
	}
	outer, old, shift := c.data, c.Cut, c.Offset(root)
	c.data = func(list []Span, rank int, s Span) []Span {
		return outer.appendRound(list, rank, Span{s.At + shift, s.Len}, old.total)
	}
	if !old.Uniform() {
		c.Cut = tabulate(c.N, c.Bytes, func(i int) units.Bytes { return old.Blocks(root, i).Len })
	}
	return c
}

// Split returns the call made side by side by some groups of n members, where member(g, m) is the
// present number of member m of group g. A vector stays whole; of blocks, each group has its own,
// padded to the largest that any group has in that place.
func (c Call) Split(groups, n int, member func(g, m int) int) Call {
	sub := c.regroup(groups, n, member)
	if !c.owned {
		return sub.Spread()
	}
	offsets := make([]units.Bytes, n+1)
	for m := range n {
		size := c.Block(member(0, m)).Len
		for g := 1; g < groups && !c.Uniform(); g++ {
			size = max(size, c.Block(member(g, m)).Len)
		}
		offsets[m+1] = offsets[m] + size
	}
	cut := tabulate(n, offsets[n], func(m int) units.Bytes { return offsets[m] })
	inner := sub.team
	return sub.viewing(cut, func(rank, m int) int {
		_, base := inner.find(rank)
		return member(base/n%groups, m)
	})
}

// Delegates is Split where member m stands for the run of blocks that starts with block first(m),
// so that each group still has the whole buffer.
func (c Call) Delegates(groups, n int, member func(g, m int) int, first func(m int) int) Call {
	sub := c.regroup(groups, n, member)
	if !c.owned {
		return sub.Spread()
	}
	sub.Cut = c.merged(n, first)
	return sub.AsBlocks()
}

func (c Call) regroup(groups, n int, member func(g, m int) int) Call {
	old := c.team
	t := team{size: n, ranks: make([]int32, 0, old.groups()*groups*n), seats: make([]int32, c.schedule.Ranks)}
	for rank := range t.seats {
		t.seats[rank] = -1
	}
	for outer := range old.groups() {
		for g := range groups {
			for m := range n {
				rank := old.rank(member(g, m), outer*old.size)
				t.seats[rank] = int32(len(t.ranks))
				t.ranks = append(t.ranks, int32(rank))
			}
		}
	}
	c.team, c.N, c.Root = t, n, 0
	return c
}
