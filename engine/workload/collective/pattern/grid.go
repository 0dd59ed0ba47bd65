package pattern

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// Grid arranges the members in rows, columns and so on, and exchanges directly along one side
// after another. A member posts all its receives for a side, and then sends with blocking calls.
type Grid []int

// order is the order of peers along side d.
func (Grid) order(d int) Order {
	if d < 2 {
		return Ascending
	}
	return Onward
}

// Allgather sends all that a member has along each side.
func (g Grid) Allgather(c Call) {
	stride := 1
	for d, side := range g {
		span := stride * side
		slabs := c.Split(c.N/span, span, func(slab, m int) int { return slab*span + m })
		gap := stride
		lines := slabs.Delegates(gap, side, func(line, m int) int { return m*gap + line }, func(m int) int { return m * gap })
		Direct{Order: g.order(d), Preposted: true}.Allgather(lines)
		stride = span
	}
}

// Alltoall shares whole send buffers along all sides but the last, and there sends only what is needed.
func (g Grid) Alltoall(c Call) {
	last := len(g) - 1
	g[:last].Allgather(c)
	slab := c.N / g[last]
	size := units.Bytes(slab) * c.Size
	c.Copy(size)
	c.Phase("exchange", g[last]-1, func(s *Step, r, i int) {
		peer := func(turn int) int {
			to, _ := g.order(last).peers(r/slab, turn, g[last])
			return to*slab + r%slab
		}
		for turn := 1; i == 0 && turn < g[last]; turn++ {
			s.Recv(peer(turn), schedule.Sized(size))
		}
		if to := peer(i + 1); s.SendPacked(to, size) {
			for from := range slab {
				s.Carry(c.Pair(r-r%slab+from, to))
			}
		}
		s.Copy(size)
		if i < g[last]-2 {
			s.LeaveOpen(0, All)
		}
	})
}

// NearSquare returns the grid of two sides that are closest in length, the longer first.
func NearSquare(n int) Grid {
	short := 1
	for side := 2; side*side <= n; side++ {
		if n%side == 0 {
			short = side
		}
	}
	return Grid{n / short, short}
}
