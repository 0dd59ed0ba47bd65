package torus

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// cells cuts the data by part and by member. A message holds the cells of one part whose members
// form a product of sets, one for each dimension.
type cells struct {
	*grid
	c      call
	shares []share // by part
}

// share gives the sizes of a part's cells.
type share struct {
	each   units.Bytes
	longer int // so many leading cells have one element more
}

func (a Algorithm) cells(c call) *cells {
	k := &cells{grid: a.over(c, sides(c)), c: c}
	var largest span // blocks of unequal sizes are padded to this
	for r := 0; c.Owned() && r < c.N; r++ {
		largest.Len = max(largest.Len, c.Block(r).Len)
	}
	for p := range k.parts {
		if c.Owned() {
			k.shares = append(k.shares, share{each: largest.Share(p, len(k.parts), c.Element).Len})
		} else {
			count := int(c.All().Share(p, len(k.parts), c.Element).Len / c.Element)
			k.shares = append(k.shares, share{c.Elements(count / c.N), count % c.N})
		}
	}
	return k
}

func (k *cells) cell(part, member int) span {
	if k.c.Owned() {
		return k.c.Block(member).Share(part, len(k.parts), k.c.Element)
	}
	return k.c.All().Share(part, len(k.parts), k.c.Element).Share(member, k.c.N, k.c.Element)
}

func (k *cells) set(m *move, d int) offsets {
	if d == m.dim {
		return m.blocks
	}
	return k.lines[d].held(int(m.progress[d]))
}

// size returns the bytes of the message that a member sends for a move of the reduce-scatter.
func (k *cells) size(m *move, sender int) units.Bytes {
	share := k.shares[m.part]
	count, longer := 1, 0 // over the dimensions so far
	for d := range k.lines {
		l, set := &k.lines[d], k.set(m, d)
		if share.longer > 0 {
			// Members compare with the number share.longer digit by digit, and a higher digit decides.
			x := k.coordinate(sender, d)
			under, equal := l.around(set, x, l.sign(x, k.parts[m.part].way), k.coordinate(share.longer, d))
			longer = under*count + equal*longer
		}
		count *= len(set)
	}
	return units.Bytes(count)*share.each + units.Bytes(longer)*k.c.Element
}

// send sends the cells that the given member sends for a move of the reduce-scatter.
func (k *cells) send(s *step, to int, m *move, sender int) {
	if s.SendPacked(to, k.size(m, sender)) {
		k.carry(s, m, sender, len(k.lines)-1, 0)
	}
}

func (k *cells) carry(s *step, m *move, sender, d, member int) {
	if d < 0 {
		s.Carry(k.cell(m.part, member))
		return
	}
	l, x := &k.lines[d], k.coordinate(sender, d)
	for _, o := range k.set(m, d) {
		k.carry(s, m, sender, d-1, member+k.strides[d]*wrap(x+l.sign(x, k.parts[m.part].way)*int(o), l.n))
	}
}

func (k *cells) reduceScatter(part int) {
	k.c.Phase("reduce-scatter", k.steps, func(s *step, r, i int) {
		k.moves(part, r, i, func(m move) {
			if len(m.blocks) > 0 {
				k.send(s, m.to, &m, r)
				s.Combine(m.from, schedule.Sized(k.size(&m, m.from)))
			}
		})
	})
}

func (k *cells) allgather(part int) {
	k.c.Phase("allgather", k.steps, func(s *step, r, i int) {
		k.moves(part, r, k.steps-1-i, func(m move) {
			if len(m.blocks) > 0 {
				k.send(s, m.from, &m, m.from)
				s.Recv(m.to, schedule.Sized(k.size(&m, r)))
			}
		})
	})
}

// ReduceScatter hands each block on towards its owner.
func (a Algorithm) ReduceScatter(c call) {
	k := a.cells(c)
	c.Strands(len(k.parts), k.reduceScatter)
}

// Allgather is the same messages in the reverse order and direction.
func (a Algorithm) Allgather(c call) {
	k := a.cells(c)
	c.Strands(len(k.parts), k.allgather)
}

// Allreduce is the one and then the other, and so moves the least data possible.
func (a Algorithm) Allreduce(c call) {
	k := a.cells(c)
	c.Strands(len(k.parts), func(part int) {
		k.reduceScatter(part)
		k.allgather(part)
	})
}
