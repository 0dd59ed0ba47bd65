package schedule

import (
	"sort"

	"github.com/toruscope/toruscope/engine/support/whole"
	"github.com/toruscope/toruscope/engine/units"
)

// dataMap translates a span of a call's buffer into the data of the whole problem that a rank holds there, and appends
// that to list. A call on the second half of a vector, for one, adds half its length. Only proofs and diagrams ask.
// The problem's own buffer has the nil map.
type dataMap func(list []Span, rank int, s Span) []Span

func (n dataMap) append(list []Span, rank int, s Span) []Span {
	switch {
	case s.Len <= 0:
		return list
	case n == nil:
		return append(list, s)
	default:
		return n(list, rank, s)
	}
}

// appendRound is append for a span that may run past the end of a buffer of the given size.
func (n dataMap) appendRound(list []Span, rank int, s Span, size units.Bytes) []Span {
	if s.At >= size {
		s.At -= size
	}
	head := min(s.Len, size-s.At)
	return n.append(n.append(list, rank, Span{s.At, head}), rank, Span{0, s.Len - head})
}

// Spread treats the buffer as a vector and cuts it evenly; the first blocks get the odd elements.
func (c Call) Spread() Call {
	c = c.LongLast()
	c.longer, c.by = c.Count()%c.N, c.Element
	return c
}

// LongLast cuts the vector into equal blocks, but for the last, which gets all the odd elements.
func (c Call) LongLast() Call {
	c.Cut, c.owned = Cut{n: c.N, total: c.Bytes, each: c.Elements(c.Count() / c.N)}, false
	return c
}

// ShortLast cuts the vector into blocks rounded up, so that the last ones are short or empty.
func (c Call) ShortLast() Call {
	c = c.LongLast()
	c.each = c.Elements(whole.CeilDiv(c.Count(), c.N))
	return c
}

// CutAt cuts the vector at the given offsets, one for the start of each block.
func (c Call) CutAt(offsets []units.Bytes) Call {
	c.Cut, c.owned = tabulate(c.N, c.Bytes, func(i int) units.Bytes { return offsets[i] }), false
	return c
}

// Typed returns the call with the vector read as elements of another size, which must divide it.
func (c Call) Typed(element units.Bytes) Call {
	c.Element = element
	return c.Spread()
}

// Padded lengthens the vector to count elements. The padding travels, and means nothing.
func (c Call) Padded(count int) Call {
	outer, unpadded := c.data, c.Bytes
	c.Bytes = c.Elements(count)
	c.data = func(list []Span, rank int, s Span) []Span {
		return outer.append(list, rank, Span{s.At, min(s.End(), unpadded) - s.At})
	}
	return c.Spread()
}

// Part returns the call on a part of the vector.
func (c Call) Part(part Span) Call {
	outer := c.data
	c.Bytes, c.Size = part.Len, part.Len
	c.data = func(list []Span, rank int, s Span) []Span {
		return outer.append(list, rank, Span{part.At + s.At, s.Len})
	}
	return c.Spread()
}

// AsBlocks returns the call with each block belonging to its member, as an allgather expects.
func (c Call) AsBlocks() Call {
	c.Size, c.owned = c.Block(0).Len, true
	return c
}

// AsVector returns the call with the whole buffer as one vector, as a bcast or reduce expects.
func (c Call) AsVector() Call {
	c.Size = c.Bytes
	return c.Spread()
}

// AsAlltoall returns the alltoall that sends every member its block of each vector, to be
// combined there. The blocks must have one size.
func (c Call) AsAlltoall() Call {
	outer, vector := c.data, c.Bytes
	c.Size, c.Bytes = vector/units.Bytes(c.N), vector*units.Bytes(c.N)
	c.Cut, c.owned, c.combining = equalCut(c.N, vector), true, true
	c.data = func(list []Span, rank int, s Span) []Span {
		return outer.appendRound(list, rank, Span{s.At % vector, min(s.Len, vector)}, vector)
	}
	return c
}

// Pair returns the block of an alltoall that goes from one member to another.
func (c *Call) Pair(from, to int) Span {
	i := from*c.N + to
	if c.pairs != nil {
		return Span{c.pairs[i], c.pairs[i+1] - c.pairs[i]}
	}
	return Span{units.Bytes(i) * c.Size, c.Size}
}

// Reordered returns the call on a buffer whose block i is block source(i) of this one.
func (c Call) Reordered(source func(i int) int) Call {
	var end units.Bytes
	cut := c.Cut
	if !c.Uniform() {
		cut = tabulate(c.N, c.Bytes, func(i int) units.Bytes {
			size := c.Block(source(i)).Len
			end += size
			return end - size
		})
	}
	return c.viewing(cut, func(_, i int) int { return source(i) })
}

// viewing returns the call on a buffer whose block i, at each rank, is block source(rank, i) of this one.
func (c Call) viewing(cut Cut, source func(rank, i int) int) Call {
	outer, old := c.data, c.Cut
	c.Cut, c.Bytes = cut, cut.total
	c.data = func(list []Span, rank int, s Span) []Span {
		for i := cut.find(s.At); i < cut.n && cut.Offset(i) < s.End(); i++ {
			here, there := cut.Block(i), old.Block(source(rank, i))
			from, to := max(s.At, here.At), min(s.End(), here.At+there.Len)
			list = outer.append(list, rank, Span{there.At + from - here.At, to - from})
		}
		return list
	}
	return c
}

// find returns the block that holds an offset.
func (c *Cut) find(at units.Bytes) int {
	return sort.Search(c.n, func(i int) bool { return c.Offset(i+1) > at })
}
