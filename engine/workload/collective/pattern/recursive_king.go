package pattern

// RecursiveAllreduce is recursive k-ing, or at radix 2 recursive doubling: in each round a member
// swaps whole vectors with k-1 peers.
func RecursiveAllreduce(c Call, radix int, style FoldStyle) {
	recursiveExchange(c, radix, style, false)
}

// RecursiveBarrier is the same with empty messages.
func RecursiveBarrier(c Call, radix int, style FoldStyle) {
	recursiveExchange(c.Named("barrier"), radix, style, true)
}

func recursiveExchange(c Call, radix int, style FoldStyle, sameOrder bool) {
	f := NewFold(c, radix, style)
	f.ReduceIn()
	FarFirst(f.Core, radix).exchange(sameOrder)
	f.BcastOut()
}

// RecursiveAllgather sends k-1 peers all that a member has, which so grows k-fold in each round.
func RecursiveAllgather(c Call, radix int) {
	f := NewFold(c, radix, EvenStays)
	f.GatherIn()
	FarFirst(f.Core, radix).Allgather(true)
	f.BcastOut()
}

// RecursiveReduceScatter is recursive halving at any radix, with the farthest peers first.
func RecursiveReduceScatter(c Call, radix int, style FoldStyle) {
	f := NewFold(c, radix, style)
	f.ReduceIn()
	FarFirst(f.Core, radix).ReduceScatter()
	f.ScatterOut()
}

// MirroredReduceScatter is recursive halving with the nearest peers first, on the buffer as it is.
// That leaves each block with the member whose number is its owner's in reverse, so the two swap.
func MirroredReduceScatter(c Call) {
	f := NewFold(c, 2, OddStays)
	f.ReduceIn()
	b := NearFirst(f.Core, 2)
	b.ReduceScatter()
	c.Phase("swap", 2, func(s *Step, r, i int) {
		mirror := f.Member(b.Place(f.InCore(r)))
		extra, _, paired := f.pair(mirror)
		switch stays := f.Member(f.InCore(r)) == r; {
		case i == 0 && !stays:
			s.Recv(mirror, c.Block(r))
		case i == 0 && paired:
			s.Send(extra, c.Block(extra))
		case i == 1 && stays && mirror != r:
			s.Sendrecv(mirror, c.Block(mirror), mirror, c.Block(r))
		}
	})
}

// MirroredAllgather is the reverse, for a power of two: a swap, and doubling with the farthest peers first.
func MirroredAllgather(c Call) {
	b := NearFirst(c, 2)
	c.Phase("swap", 1, func(s *Step, r, _ int) {
		if mirror := b.Place(r); mirror != r {
			s.Sendrecv(mirror, c.Block(r), mirror, c.Block(mirror))
		}
	})
	b.Allgather(false)
}

// NearReduceScatter is recursive halving with the nearest peers first, on a reordered buffer.
func NearReduceScatter(c Call, radix int) {
	f := NewFold(c, radix, EvenStays)
	f.ReduceIn()
	NearFirst(f.Core, radix).ToOwners().ReduceScatter()
	f.ScatterOut()
}
