package schedule

import "github.com/toruscope/toruscope/engine/units"

// Span is a range of a call's buffer. One that runs past the end goes on from the start.
type Span struct{ At, Len units.Bytes }

// End returns the offset just past the span.
func (s Span) End() units.Bytes { return s.At + s.Len }

// Share returns part i of the span split in n, where the first parts get the odd elements.
func (s Span) Share(i, n int, element units.Bytes) Span {
	count, parts, part := s.Len/element, units.Bytes(n), units.Bytes(i)
	each, odd := count/parts, count%parts
	share := Span{s.At + (each*part+min(part, odd))*element, each * element}
	if part < odd {
		share.Len += element
	}
	return share
}

// Segments returns how many pieces of the given size cover the span: at least one. Size 0 is no limit.
func (s Span) Segments(size units.Bytes) int {
	if size <= 0 || size >= s.Len {
		return 1
	}
	return int((s.Len + size - 1) / size)
}

// Segment returns piece i of those that Segments counts.
func (s Span) Segment(i int, size units.Bytes) Span {
	if size <= 0 {
		return s
	}
	skip := min(units.Bytes(i)*size, s.Len)
	return Span{s.At + skip, min(size, s.Len-skip)}
}

// Cut divides a buffer into consecutive blocks.
type Cut struct {
	n       int
	total   units.Bytes
	each    units.Bytes
	longer  int           // so many leading blocks
	by      units.Bytes   // are longer by this
	offsets []units.Bytes // if set, replaces the formula
}

func equalCut(n int, each units.Bytes) Cut {
	return Cut{n: n, total: units.Bytes(n) * each, each: each}
}

// Offset returns where block i starts; for the block after the last, the end of the buffer.
func (c *Cut) Offset(i int) units.Bytes {
	if i >= c.n {
		return c.total
	}
	if c.offsets != nil {
		return c.offsets[i]
	}
	return min(units.Bytes(i)*c.each+units.Bytes(min(i, c.longer))*c.by, c.total)
}

// Block returns block i, which may be up to one turn out of range on either side.
func (c *Cut) Block(i int) Span {
	i = Wrap(i, c.n)
	at := c.Offset(i)
	return Span{at, c.Offset(i+1) - at}
}

// EqualBlock is Block for a cut that is uniform. It is small enough to be inlined.
func (c *Cut) EqualBlock(i int) Span { return Span{units.Bytes(Wrap(i, c.n)) * c.each, c.each} }

// Blocks returns count blocks from first on, going round the end if need be.
func (c *Cut) Blocks(first, count int) Span {
	first = Wrap(first, c.n)
	at := c.Offset(first)
	if over := first + count - c.n; over > 0 {
		return Span{at, c.total - at + c.Offset(over)}
	}
	return Span{at, c.Offset(first+count) - at}
}

// All returns the whole buffer.
func (c *Cut) All() Span { return Span{0, c.total} }

// Uniform reports whether all blocks have one size.
func (c *Cut) Uniform() bool {
	return c.offsets == nil && c.longer == 0 && c.total == units.Bytes(c.n)*c.each
}

// merged returns the cut into n blocks, of which block i starts where block first(i) does now.
func (c *Cut) merged(n int, first func(i int) int) Cut {
	return tabulate(n, c.total, func(i int) units.Bytes { return c.Offset(first(i)) })
}

// tabulate returns the cut with the given offsets, without a table if they are evenly spaced.
func tabulate(n int, total units.Bytes, offset func(i int) units.Bytes) Cut {
	each := total / units.Bytes(n)
	offsets, even := make([]units.Bytes, n), each*units.Bytes(n) == total
	for i := range offsets {
		offsets[i] = offset(i)
		even = even && offsets[i] == units.Bytes(i)*each
	}
	if even {
		return equalCut(n, each)
	}
	return Cut{n: n, total: total, offsets: offsets}
}

// Wrap returns i mod n for -n <= i < 2n. Being on the path of every message, it neither divides nor branches:
// a shift by 63 gives all ones for a negative number, so n is added if i < 0, and taken off if i >= n.
func Wrap(i, n int) int { return i + n&(i>>63) - n&((n-1-i)>>63) }
