package pattern

import "github.com/toruscope/toruscope/engine/support/whole"

// Direct has every member send straight to every other.
type Direct struct {
	Order Order
	// Batch is the number of peers served between two waits: 1 is a Sendrecv at a time.
	Batch int
	// Sliding replaces each finished pair of calls at once, so that Batch stay in flight.
	Sliding bool
	// Preposted posts all receives first, and then sends with blocking calls.
	Preposted bool
	// Self sends a member's own block as a real message, before the others.
	Self bool
	// OwnTurn lets a member's own block fill a place in the first batch, though it is not sent.
	OwnTurn bool
	// SkipEmpty sends no message for an empty block of an alltoall whose blocks differ in size.
	SkipEmpty bool
}

// Order says whom a member meets at turn i, from 1 to N-1.
type Order uint8

// The orders. The last two do not pair a send with its receive, so they need all receives posted first.
const (
	ShiftUp    Order = iota // to r+i, from r-i
	ShiftDown               // to r-i, from r+i
	Xor                     // r xor i, for a power of two
	Tournament              // i-r, the rounds of a tournament; there are N, and a member sits out one
	Onward                  // r+i both ways
	Ascending               // 0, 1, 2, ...
)

func (o Order) peers(r, i, n int) (to, from int) {
	switch o {
	case ShiftUp:
		return wrap(r+i, n), wrap(r-i, n)
	case ShiftDown:
		return wrap(r-i, n), wrap(r+i, n)
	case Xor:
		to = r ^ i
	case Tournament:
		to = wrap(i-r, n)
	case Onward:
		to = wrap(r+i, n)
	case Ascending:
		to = i
		if i <= r {
			to--
		}
	}
	return to, to
}

// Pairwise returns the order in which members meet in pairs.
func Pairwise(n int) Order {
	if IsPowerOfTwo(n) {
		return Xor
	}
	return Tournament
}

// Alltoall sends each peer the block that is meant for it.
func (d Direct) Alltoall(c Call) {
	if c.Uneven() {
		d.unevenAlltoall(c)
		return
	}
	own := Span{Len: c.Size}
	if n := c.N; d == (Direct{Batch: 1, Sliding: d.Sliding, SkipEmpty: d.SkipEmpty}) { // the plain shift, without a call for each end
		c.Phase("exchange", n-1, func(s *Step, r, i int) {
			to := wrap(r+1+i, n)
			s.Sendrecv(to, c.Pair(r, to), wrap(r-1-i, n), own)
		})
		return
	}
	d.run(c, "exchange",
		func(s *Step, r, to int) { s.Send(to, c.Pair(r, to)) },
		func(s *Step, _, from int) { s.Recv(from, own) })
}

func (d Direct) unevenAlltoall(c Call) {
	send := func(s *Step, r, to int) {
		if block := c.Pair(r, to); block.Len > 0 || !d.SkipEmpty {
			s.Send(to, block)
		}
	}
	d.run(c, "exchange", send, func(s *Step, r, from int) {
		if block := c.Pair(from, r); block.Len > 0 || !d.SkipEmpty {
			s.Recv(from, block)
		}
	})
}

// Allgather sends each peer the member's own block.
func (d Direct) Allgather(c Call) {
	d.run(c, "allgather",
		func(s *Step, r, to int) { s.Send(to, c.Block(r)) },
		func(s *Step, _, from int) { s.Recv(from, c.Block(from)) })
}

// ReduceScatter sends each peer that peer's block, to be combined there.
func (d Direct) ReduceScatter(c Call) {
	d.run(c, "reduce-scatter",
		func(s *Step, _, to int) { s.Send(to, c.Block(to)) },
		func(s *Step, r, from int) { s.Combine(from, c.Block(r)) })
}

// transfer posts member r's send to a peer, or its receive from one.
type transfer func(s *Step, r, peer int)

func (d Direct) run(c Call, name string, send, recv transfer) {
	n, first := c.N, 1
	if d.Self || d.OwnTurn || d.Order == Tournament {
		first = 0
	}
	// post posts the receives of some turns, and then the sends of some.
	post := func(s *Step, r, recvFrom, recvTo, sendFrom, sendTo int) {
		for i := recvFrom; i < min(recvTo, n); i++ {
			if _, from := d.Order.peers(r, i, n); from != r || d.Self {
				recv(s, r, from)
			}
		}
		for i := sendFrom; i < min(sendTo, n); i++ {
			if to, _ := d.Order.peers(r, i, n); to != r || d.Self {
				send(s, r, to)
			}
		}
	}
	turns := n - first
	switch {
	case d.Preposted:
		c.Phase(name, turns, func(s *Step, r, i int) {
			if i == 0 {
				post(s, r, first, n, 0, 0)
			}
			post(s, r, 0, 0, first+i, first+i+1)
			if i < turns-1 {
				s.LeaveOpen(0, All)
			}
		})
	case d.Batch == 1:
		c.Phase(name, turns, func(s *Step, r, i int) {
			if to, from := d.Order.peers(r, first+i, n); to != r || d.Self {
				send(s, r, to)
				recv(s, r, from)
			}
		})
	case d.Sliding && d.Batch < turns:
		c.Phase(name, turns-d.Batch+1, func(s *Step, r, i int) {
			from, to := first, first+d.Batch+i
			if i > 0 {
				from = to - 1
			}
			post(s, r, from, to, from, to)
			if to < n {
				s.LeaveOpen(d.Batch-1, d.Batch-1)
			}
		})
	default:
		c.Phase(name, whole.CeilDiv(turns, d.Batch), func(s *Step, r, i int) {
			from := first + i*d.Batch
			post(s, r, from, from+d.Batch, from, from+d.Batch)
		})
	}
}
