package lattice

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
)

var trials = flag.Int("trials", 400, "how many randomly damaged lattices to recover")

// randomLattice has 2 to 4 dimensions, each wrapped or not. Its longest possible side is
// drawn first, so that small lattices, which damage blurs most, are common.
func randomLattice(random *rand.Rand) (shape []int, wrap []bool) {
	dims := 2 + random.IntN(3)
	longest := 3 + random.IntN([]int{2: 14, 3: 6, 4: 4}[dims])
	for range dims {
		shape, wrap = append(shape, 2+random.IntN(longest-1)), append(wrap, random.IntN(2) == 0)
	}
	return shape, wrap
}

func TestRandomDamage(t *testing.T) {
	n := *trials
	if testing.Short() {
		n /= 4
	}
	wrong := 0
	for trial := range n {
		random := seeded(trial)
		shape, wrap := randomLattice(random)
		net, done := intact(shape, wrap).damaged(random, damage{random.IntN(2), 1 + random.IntN(8)})
		neighbours := net.shuffled(random)
		l, again := Recover(neighbours), Recover(net.shuffled(random))
		if l == nil || verify(t, l, neighbours) > done.parts() {
			wrong++
			t.Logf("trial %d: %v wrapped %v, less %+v, came out as %v", trial, shape, wrap, done, l)
		}
		if summary(l) != summary(again) {
			t.Errorf("trial %d: %s, but %s when shuffled again", trial, summary(l), summary(again))
		}
	}
	t.Logf("right in %d of %d trials", n-wrong, n)
	if 100*wrong > n {
		t.Errorf("wrong in %d of %d trials, which is over 1%%", wrong, n)
	}
}

func summary(l *Lattice) string {
	if l == nil {
		return "no lattice"
	}
	return fmt.Sprintf("%v less %d links and %d switches", l, len(l.MissingLinks), len(l.MissingSwitches))
}
