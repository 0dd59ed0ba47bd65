package pattern

// Rabenseifner is a reduce-scatter by recursive halving, nearest peers first, followed by the
// reverse. It moves the least data possible in a logarithmic number of rounds.
type Rabenseifner struct {
	Radix      int
	Fold       FoldStyle
	FoldHalves bool // an extra member and its proxy share the work of folding
	Split      Split
	Lazy       bool // the allgather waits for its receives only
	// KeepsExchanging keeps members exchanging after they have passed their data on towards the root.
	KeepsExchanging bool
}

// Split says where the odd elements of a vector go.
type Split uint8

// The ways to split.
const (
	FirstParts  Split = iota // in each round, to the first parts
	LastParts                // in each round, to the last parts
	LastBlock                // all to the last of N blocks
	FirstBlocks              // one to each of the first of N blocks
)

// Original returns the algorithm as Rabenseifner wrote it, and as Open MPI has it.
func Original() Rabenseifner { return Rabenseifner{Radix: 2, FoldHalves: true, Split: LastParts} }

func (a Rabenseifner) butterfly(c Call) Butterfly {
	switch a.Split {
	case LastBlock:
		return NearFirst(c.LongLast(), a.Radix)
	case FirstBlocks:
		return NearFirst(c.Spread(), a.Radix)
	default:
		return NearFirst(c, a.Radix).Nested(a.Split == LastParts)
	}
}

func (a Rabenseifner) reduceScatter(c Call) (Fold, Butterfly) {
	f := NewFold(c, a.Radix, a.Fold)
	if a.FoldHalves {
		f.ReduceInByHalves()
	} else {
		f.ReduceIn()
	}
	b := a.butterfly(f.Core)
	b.ReduceScatter()
	return f, b
}

// Allreduce ends with an allgather.
func (a Rabenseifner) Allreduce(c Call) {
	f, b := a.reduceScatter(c)
	b.Allgather(a.Lazy)
	f.BcastOut()
}

// Reduce ends with a gather. A root that was folded away first takes the place of member 0.
func (a Rabenseifner) Reduce(c Call) {
	f, b := a.reduceScatter(c)
	root := f.InCore(c.Root)
	if f.Member(root) != c.Root {
		c.Part(b.c.Block(0)).SendAll("gather", f.Member(0), c.Root)
		root, b = 0, a.butterfly(f.coreOf(func(m int) int {
			if m == 0 {
				return c.Root
			}
			return f.Member(m)
		}))
	}
	b.gather(root, a.KeepsExchanging)
}

// gather retraces a reduce-scatter towards one member.
func (b Butterfly) gather(root int, keepsExchanging bool) {
	b.c.Phase("gather", len(b.rounds), func(s *Step, r, i int) {
		o := &b.rounds[len(b.rounds)-1-i]
		group := o.distance * o.size
		active := r/group == root/group // else the member has passed its data on
		if !active && !keepsExchanging {
			return
		}
		digit, first, target := o.digit(r), b.parts(r, o), o.digit(root)
		if digit == target {
			for j := 1; j < o.size; j++ {
				peer, place := o.peer(r, digit, j)
				s.Recv(peer, b.part(first, o, place))
			}
			return
		}
		peer, own := r+(target-digit)*o.distance, b.part(first, o, digit)
		if active {
			s.Send(peer, own)
		} else {
			s.SendPacked(peer, own.Len)
		}
	})
}
