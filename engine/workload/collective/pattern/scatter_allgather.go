package pattern

import "github.com/toruscope/toruscope/engine/workload/collective/tree"

// ScatterAllgather is van de Geijn's broadcast: a binomial scatter of N pieces, then an allgather.
func ScatterAllgather(c Call, allgather Algorithm) {
	c = c.FromRoot().ShortLast()
	treeScatter(c, tree.BinomialFarFirst(c.N), 1, false)
	allgather(c)
}

// KnomialScatterAllgather scatters along a butterfly, the largest pieces to the nearest members,
// and retraces it without sending a member what has passed through it.
func KnomialScatterAllgather(c Call, radix int) {
	f := NewFold(c.FromRoot(), radix, EvenStays)
	b := NearFirst(f.Core, radix).Nested(ToFirst)
	b.c.Phase("scatter", len(b.rounds), func(s *Step, r, i int) {
		o := &b.rounds[i]
		switch {
		case r < o.distance:
			first := b.parts(r, o)
			for j := 1; j < o.size; j++ {
				s.Send(r+j*o.distance, b.part(first, o, j))
			}
		case r < o.distance*o.size:
			s.Recv(r%o.distance, b.part(b.parts(r, o), o, o.digit(r)))
		}
	})
	b.allgather(true, func(r int, o *round) bool { return r < o.distance })
	f.BcastOut()
}
