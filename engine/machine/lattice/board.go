package lattice

// board is a lattice with some switches placed in it.
//
// The seed is at the origin, and along a line coordinates may go either way from it until they span
// the line's length. So the search need not guess how far the seed is from the ends.
type board struct {
	g     *graph
	shape shape
	dims  []dimension

	occupant []int32 // by cell: the switch, plus 1. Cells are numbered by coordinates modulo the sizes
	cell     []int32 // by switch
	at       []int32 // by switch and dimension
	gaps     []uint8 // by switch: how many placed switches are beside it with no link
	missing  []int32 // for each such pair, the one placed first
}

type dimension struct {
	size, stride int32
	wrap         bool
	span
}

// span is the range of coordinates in use along a dimension.
type span struct{ low, high int32 }

// reset empties the board, gives it a shape, and places the seed.
func (b *board) reset(s shape, seed int) {
	b.shape, b.dims, b.missing = s, b.dims[:0], b.missing[:0]
	cells := 1
	for _, a := range s {
		b.dims = append(b.dims, dimension{size: int32(a.size), stride: int32(cells), wrap: a.wrap})
		cells *= a.size
	}
	b.occupant, b.cell = zeroed(b.occupant, cells), zeroed(b.cell, b.g.size())
	b.at, b.gaps = zeroed(b.at, b.g.size()*len(s)), zeroed(b.gaps, b.g.size())
	b.occupant[0] = int32(seed) + 1
}

func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

func (b *board) position(v int) []int32 { return b.at[v*len(b.dims):][:len(b.dims)] }

// direction is 2d for up dimension d, and 2d+1 for down.
type direction int

func (d direction) dim() int    { return int(d >> 1) }
func (d direction) sign() int32 { return 1 - 2*int32(d&1) }

// move returns the coordinate beside x, and the change in cell number. It fails off the end of a line.
func (d *dimension) move(x, sign int32) (y, shift int32, ok bool) {
	y, shift = x+sign, sign*d.stride
	switch {
	case d.wrap && (y < 0 || y == d.size):
		return y - sign*d.size, shift * (1 - d.size), true
	case x+y == -1: // across the origin of a line, where cell numbers wrap
		shift *= 1 - d.size
	}
	return y, shift, max(d.high, y)-min(d.low, y) < d.size
}

// redundant reports whether a direction only mirrors another. The first step
// into a dimension may as well go up, and into the first of several that are alike.
func (b *board) redundant(d direction) bool {
	dim := d.dim()
	if b.dims[dim].high > 0 {
		return false
	}
	return d.sign() < 0 || dim > 0 && b.shape[dim-1] == b.shape[dim] && b.dims[dim-1].high == 0
}

// undo is what it takes to lift a switch off the board again.
type undo struct {
	direction direction
	span      span
	missing   int
}

// put places a switch next to its parent, if that puts it beside all its placed
// neighbours and leaves at most allowed links missing in all.
func (b *board) put(s step, d direction, allowed int) (undo, bool) {
	dim, from := &b.dims[d.dim()], b.position(s.parent)
	y, shift, ok := dim.move(from[d.dim()], d.sign())
	cell := b.cell[s.parent] + shift
	if !ok || b.occupant[cell] != 0 || b.redundant(d) {
		return undo{}, false
	}
	u := undo{d, dim.span, len(b.missing)}
	at := b.position(s.sw)
	copy(at, from)
	at[d.dim()], dim.span = y, span{min(dim.low, y), max(dim.high, y)}
	b.cell[s.sw], b.occupant[cell] = cell, int32(s.sw)+1

	ok = b.meetNeighbours(s.sw) == s.anchors && len(b.missing) <= allowed && b.hasRoom(s.sw)
	for _, w := range b.missing[u.missing:] {
		ok = ok && b.hasRoom(int(w))
	}
	if !ok {
		b.lift(s.sw, u)
	}
	return u, ok
}

// meetNeighbours counts the switches beside v that it has links to, and notes the others as missing links.
func (b *board) meetNeighbours(v int) (linked int) {
	for dim, x := range b.position(v) {
		for sign := int32(-1); sign <= 1; sign += 2 {
			_, shift, ok := b.dims[dim].move(x, sign)
			if !ok {
				continue
			}
			switch w := b.occupant[b.cell[v]+shift] - 1; {
			case w < 0:
			case b.g.linked(v, int(w)):
				linked++
			default:
				b.gaps[v]++
				b.gaps[w]++
				b.missing = append(b.missing, w)
			}
		}
	}
	return linked
}

// hasRoom reports whether enough places are left beside v for all its neighbours.
func (b *board) hasRoom(v int) bool {
	places := 2 * len(b.dims)
	for dim, x := range b.position(v) {
		d := &b.dims[dim]
		if !d.wrap && (d.size == 2 || d.high-d.low+1 == d.size && (x == d.low || x == d.high)) {
			places--
		}
	}
	return b.g.degree(v)+int(b.gaps[v]) <= places
}

// lift takes back the latest put.
func (b *board) lift(v int, u undo) {
	for _, w := range b.missing[u.missing:] {
		b.gaps[w]--
	}
	b.missing, b.gaps[v] = b.missing[:u.missing], 0
	b.occupant[b.cell[v]] = 0
	b.dims[u.direction.dim()].span = u.span
}

// coordinates returns every switch's position, counted from 0.
func (b *board) coordinates() [][]int {
	all, flat := make([][]int, b.g.size()), make([]int, len(b.at))
	for v := range all {
		all[v], flat = flat[:len(b.dims):len(b.dims)], flat[len(b.dims):]
		for dim, x := range b.position(v) {
			all[v][dim] = int(x - b.dims[dim].low)
		}
	}
	return all
}
