package pattern

import (
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
)

// Butterfly is the rounds of recursive doubling, at any radix. In each round the members form
// groups that differ in one digit of their numbers. The number of members must be a multiple of
// the largest power of the radix below it: Fold sees to that.
type Butterfly struct {
	c      Call
	rounds []round // in the order of a reduce-scatter
	place  []int32 // the block that each member is left with, if not its own
}

type round struct {
	distance int  // between neighbours in a group
	size     int  // of a group
	width    int  // blocks that a member answers for after the round
	byXor    bool // the one peer differs in one bit, which spares the commonest case its divisions
}

func newRound(distance, size, width int) round {
	return round{distance, size, width, size == 2 && IsPowerOfTwo(distance)}
}

// digit returns r's place in its group.
func (o *round) digit(r int) int {
	if o.byXor {
		return min(r&o.distance, 1)
	}
	return int(uint32(r) / uint32(o.distance) % uint32(o.size))
}

// peer returns the member j places after r in its group, and that member's place.
func (o *round) peer(r, digit, j int) (member, place int) {
	place = wrap(digit+j, o.size)
	return r + (place-digit)*o.distance, place
}

// FarFirst returns the butterfly whose reduce-scatter starts with the farthest peers, and leaves
// each member its own block.
func FarFirst(c Call, radix int) Butterfly {
	b := Butterfly{c: c}
	for _, d := range slices.Backward(powers(c.N, radix)) {
		b.rounds = append(b.rounds, newRound(d, min(radix, c.N/d), d))
	}
	return b
}

// NearFirst returns the butterfly whose reduce-scatter sends the largest parts to the nearest
// peers. It leaves each member the block whose number has the member's digits reversed.
func NearFirst(c Call, radix int) Butterfly {
	b := Butterfly{c: c, place: make([]int32, 1, c.N)}
	width := c.N
	for _, d := range powers(c.N, radix) {
		size := min(radix, c.N/d)
		width /= size
		b.rounds = append(b.rounds, newRound(d, size, width))
		for r := d; r < d*size; r++ {
			b.place = append(b.place, b.place[r-d]+int32(width))
		}
	}
	return b
}

// Place returns the block that a reduce-scatter leaves with member r.
func (b *Butterfly) Place(r int) int {
	if b.place == nil {
		return r
	}
	return int(b.place[r])
}

// ToOwners reorders the buffer so that a reduce-scatter leaves each member its own block.
func (b Butterfly) ToOwners() Butterfly {
	owner := make([]int32, b.c.N)
	for r := range owner {
		owner[b.Place(r)] = int32(r)
	}
	b.c = b.c.Reordered(func(i int) int { return int(owner[i]) })
	return b
}

// Remainder says which parts get the odd elements when a segment is split.
type Remainder bool

// The two ends.
const (
	ToFirst Remainder = false
	ToLast  Remainder = true
)

// Nested cuts the vector as it falls when each round splits the segment that a member still has.
func (b Butterfly) Nested(odd Remainder) Butterfly {
	n, element := b.c.N, b.c.Element
	if b.c.Count()%n == 0 {
		b.c = b.c.Spread()
		return b
	}
	offsets := make([]units.Bytes, n+1)
	offsets[n] = b.c.Bytes
	for _, o := range b.rounds {
		for first := 0; first < n; first += o.width * o.size {
			from, to := offsets[first], offsets[first+o.width*o.size]
			for j := 1; j < o.size; j++ {
				at := from + Span{Len: to - from}.Share(j, o.size, element).At
				if odd == ToLast {
					at = to - Span{Len: to - from}.Share(o.size-j, o.size, element).At
				}
				offsets[first+j*o.width] = at
			}
		}
	}
	b.c = b.c.CutAt(offsets)
	return b
}

// parts returns the first block of the segment that r's group splits in a round.
func (b *Butterfly) parts(r int, o *round) int {
	place, span := b.Place(r), o.width*o.size
	if span&(span-1) == 0 {
		return place &^ (span - 1)
	}
	return place - place%span
}

func (b *Butterfly) part(first int, o *round, place int) Span {
	from := b.c.Offset(first + place*o.width)
	return Span{At: from, Len: b.c.Offset(first+(place+1)*o.width) - from}
}

// exchange swaps and combines whole vectors in every round, the nearest peers first. It posts the
// receives in the order of the sends, or else in the opposite one.
func (b Butterfly) exchange(sameOrder bool) {
	all := b.c.All()
	rounds := stable.SortedFunc(b.rounds, func(x, y round) int { return x.distance - y.distance })
	b.c.Phase("exchange", len(rounds), func(s *Step, r, i int) {
		o := &rounds[i]
		if o.byXor {
			s.Sendrecv(r^o.distance, all, r^o.distance, all)
			s.Combined(all.Len)
			return
		}
		digit := o.digit(r)
		for j := 1; j < o.size; j++ {
			peer, _ := o.peer(r, digit, j)
			s.Send(peer, all)
		}
		for j := 1; j < o.size; j++ {
			ahead := o.size - j
			if sameOrder {
				ahead = j
			}
			peer, _ := o.peer(r, digit, ahead)
			s.Combine(peer, all)
		}
	})
}

// ReduceScatter sends each peer its part of the present segment, and keeps the member's own part.
func (b Butterfly) ReduceScatter() {
	b.c.Phase("reduce-scatter", len(b.rounds), func(s *Step, r, i int) {
		o := &b.rounds[i]
		digit, first := o.digit(r), b.parts(r, o)
		own := b.part(first, o, digit)
		for j := o.size - 1; j > 0; j-- {
			peer, place := o.peer(r, digit, j)
			s.Send(peer, b.part(first, o, place))
			s.Combine(peer, own)
		}
	})
}

// Allgather retraces a reduce-scatter. If lazy, a round waits for its receives only.
func (b Butterfly) Allgather(lazy bool) { b.allgather(lazy, nil) }

// allgather leaves out the messages to members that have the round's data already.
func (b Butterfly) allgather(lazy bool, has func(r int, o *round) bool) {
	last := len(b.rounds) - 1
	b.c.Phase("allgather", len(b.rounds), func(s *Step, r, i int) {
		o := &b.rounds[last-i]
		digit, first := o.digit(r), b.parts(r, o)
		own := b.part(first, o, digit)
		for j := o.size - 1; j > 0; j-- {
			if peer, _ := o.peer(r, digit, j); has == nil || !has(peer, o) {
				s.Send(peer, own)
			}
		}
		for j := 1; j < o.size && (has == nil || !has(r, o)); j++ {
			peer, place := o.peer(r, digit, j)
			s.Recv(peer, b.part(first, o, place))
		}
		if lazy && i < last {
			s.LeaveOpen(All, 0)
		}
	})
}
