package pattern

// Proxy returns the member that stands in for member r of n, when only core of them exchange at radix k.
// Each of those stands for itself.
type Proxy func(r, n, core, k int) int

// LowestProxies keeps the lowest members, and deals the others out to them in turn.
func LowestProxies(r, _, core, _ int) int { return r % core }

// NeighborProxies puts the lowest members in runs of k, of which the last one stays. The final run may be shorter.
func NeighborProxies(r, n, core, k int) int {
	if last := (n - core) * k / (k - 1); r < last {
		return min(r-r%k+k-1, last)
	}
	return r
}

// ProxiedAllreduce is recursive k-ing among a power of k members, each of which meets its peers in ascending order.
// Unlike a Fold, it may leave out more than half of the members, so a proxy may stand for several.
func ProxiedAllreduce(c Call, k int, proxy Proxy) {
	size, all := FloorPower(c.N, k), c.All()
	var core []int
	extras := make([][]int, c.N)
	for r := range c.N {
		if p := proxy(r, c.N, size, k); p == r {
			core = append(core, r)
		} else {
			extras[p] = append(extras[p], r)
		}
	}
	fold := func(name string, asExtra, asProxy func(s *Step, peer int, data Span)) {
		c.Phase(name, min(c.N-size, 1), func(s *Step, r, _ int) {
			if p := proxy(r, c.N, size, k); p != r {
				asExtra(s, p, all)
			}
			for _, extra := range extras[r] {
				asProxy(s, extra, all)
			}
		})
	}
	fold("fold in", (*Step).Send, (*Step).Combine)
	distances := powers(size, k)
	c.Split(1, size, func(_, m int) int { return core[m] }).Phase("exchange", len(distances), func(s *Step, r, i int) {
		d := distances[i]
		first := r - r/d%k*d
		for peer := first; peer < first+k*d; peer += d {
			if peer != r {
				s.Sendrecv(peer, all, peer, all)
				s.Combined(all.Len)
			}
		}
	})
	fold("fold out", (*Step).Recv, (*Step).Send)
}

// FullDissemination is Dissemination with k-1 signals in the last round too, though they then go more than once round the ring.
func FullDissemination(c Call, k int) {
	n, distances := c.N, powers(c.N, k)
	c.Phase("barrier", len(distances), func(s *Step, r, i int) {
		for j := 1; j < k; j++ {
			if hop := j * distances[i] % n; hop > 0 {
				s.Sendrecv(wrap(r+hop, n), Span{}, wrap(r-hop, n), Span{})
			}
		}
	})
}
