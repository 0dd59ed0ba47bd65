package pattern

// Fold takes the members beyond a round number out of an algorithm. Each such extra member hands
// its data to a proxy beforehand, and gets the result from it afterwards.
type Fold struct {
	Core Call // the call among those that stay

	c      Call
	extras int
	style  FoldStyle
}

// FoldStyle says who is extra.
type FoldStyle uint8

// The styles. The first two pair off the lowest members.
const (
	EvenStays FoldStyle = iota
	OddStays
	LowStay // the highest members are extra, and the lowest are their proxies
)

// NewFold leaves a multiple of the largest power of the radix.
func NewFold(c Call, radix int, style FoldStyle) Fold {
	return FoldTo(c, c.N-c.N%FloorPower(c.N, radix), style)
}

// FoldTo leaves n members, who must be at least half.
func FoldTo(c Call, n int, style FoldStyle) Fold {
	f := Fold{Core: c, c: c, extras: c.N - n, style: style}
	if f.extras > 0 {
		f.Core = f.coreOf(f.Member)
	}
	return f
}

func (f Fold) coreOf(member func(m int) int) Call {
	return f.c.Delegates(1, f.c.N-f.extras, func(_, m int) int { return member(m) },
		func(m int) int { return m + min(m, f.extras) })
}

// Member returns the number, in the whole call, of member m of the core.
func (f *Fold) Member(m int) int {
	switch {
	case f.style == LowStay:
		return m
	case m < f.extras:
		return 2*m + int(f.style)
	default:
		return m + f.extras
	}
}

// InCore returns the number in the core of a member or, if it is extra, of its proxy.
func (f *Fold) InCore(r int) int {
	switch {
	case f.style == LowStay:
		return r % (f.c.N - f.extras)
	case r < 2*f.extras:
		return r / 2
	default:
		return r - f.extras
	}
}

// pair returns the extra member and the proxy of the pair that r is in, if any.
func (f *Fold) pair(r int) (extra, proxy int, paired bool) {
	m := f.InCore(r)
	if f.style == LowStay {
		return m + f.c.N - f.extras, m, m < f.extras
	}
	return f.Member(m) ^ 1, f.Member(m), m < f.extras
}

// pairs adds a phase for the paired members.
func (f Fold) pairs(name string, steps int, rule func(s *Step, i int, isExtra bool, extra, proxy int)) {
	if f.extras == 0 {
		return
	}
	f.c.Phase(name, steps, func(s *Step, r, i int) {
		if extra, proxy, paired := f.pair(r); paired {
			rule(s, i, r == extra, extra, proxy)
		}
	})
}

// ReduceIn has each proxy add its extra member's buffer to its own.
func (f Fold) ReduceIn() {
	f.pairs("fold in", 1, func(s *Step, _ int, isExtra bool, extra, proxy int) {
		if isExtra {
			s.Send(proxy, f.c.All())
		} else {
			s.Combine(extra, f.c.All())
		}
	})
}

// ReduceInByHalves is ReduceIn with the work shared: the two swap halves, and each reduces one.
func (f Fold) ReduceInByHalves() {
	lower := Span{Len: f.c.Elements(f.c.Count() / 2)}
	upper := Span{At: lower.Len, Len: f.c.Bytes - lower.Len}
	f.pairs("fold in", 2, func(s *Step, i int, isExtra bool, extra, proxy int) {
		switch {
		case i == 0 && isExtra:
			s.Send(proxy, lower)
			s.Combine(proxy, upper)
		case i == 0:
			s.Send(extra, upper)
			s.Combine(extra, lower)
		case isExtra:
			s.Send(proxy, upper)
		default:
			s.Recv(extra, upper)
		}
	})
}

// GatherIn has each extra member give its block to its proxy.
func (f Fold) GatherIn() {
	f.pairs("fold in", 1, func(s *Step, _ int, isExtra bool, extra, proxy int) {
		if isExtra {
			s.Send(proxy, f.c.Block(extra))
		} else {
			s.Recv(extra, f.c.Block(extra))
		}
	})
}

// BcastOut has each proxy send its extra member the whole buffer.
func (f Fold) BcastOut() { f.out(func(int) Span { return f.c.All() }) }

// ScatterOut has each proxy send its extra member that member's block.
func (f Fold) ScatterOut() { f.out(f.c.Block) }

func (f Fold) out(data func(extra int) Span) {
	f.pairs("fold out", 1, func(s *Step, _ int, isExtra bool, extra, proxy int) {
		if isExtra {
			s.Recv(proxy, data(extra))
		} else {
			s.Send(extra, data(extra))
		}
	})
}
