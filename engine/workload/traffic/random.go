package traffic

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/workload/program"
)

// random has each rank send to one other and receive from one other, drawn anew in each round.
// It puts them on a shuffled ring, so that none sends to itself.
func random(p Params) (Pattern, error) {
	n := uint64(p.Ranks)
	return func(at Place, s *program.Step) bool {
		if at.Step > 0 {
			return false
		}
		ring := shuffle{n: n, half: (bits.Len64(n-1) + 1) / 2, key: mix(mix(uint64(p.Seed)) + uint64(at.Round))}
		i := ring.apply(uint64(at.Rank), true)
		sendRecv(s, int(at.Rank), int(ring.apply((i+1)%n, false)), int(ring.apply((i+n-1)%n, false)), p.Size)
		return true
	}, nil
}

// shuffle is a permutation of 0..n-1 that needs no table: a Feistel network over
// 2*half bits, applied again whenever it lands outside the range.
type shuffle struct {
	n, key uint64
	half   int
}

func (p shuffle) apply(x uint64, inverse bool) uint64 {
	const rounds = 6
	mask := uint64(1)<<p.half - 1
	for {
		left, right := x>>p.half, x&mask
		for round := range uint64(rounds) {
			if inverse {
				round = rounds - 1 - round
			}
			left, right = right, left^mix(p.key+round<<32+right)&mask
		}
		// Ending with the halves swapped makes the inverse the same rounds in reverse.
		x = right<<p.half | left
		if x < p.n {
			return x
		}
	}
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
