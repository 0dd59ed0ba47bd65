package lattice

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/support/whole"
)

// fatTree has its leaves first. A switch at level i+1 has down[i] children, and one at level i has up[i] parents.
func fatTree(down, up []int) (net network, leaves int) {
	leaves = whole.Product(down)
	first := 0
	for level := range down {
		peers, groups := whole.Product(up[:level]), whole.Product(down[level:])
		above := first + groups*peers
		for v := range groups * peers {
			for parent := range up[level] {
				w := (v/peers/down[level]*peers+v%peers)*up[level] + parent
				net.links = append(net.links, [2]int{first + v, above + w})
			}
		}
		first = above
	}
	net.switches = first + whole.Product(up)
	return net, leaves
}

// twistedTorus shifts by twist along the second dimension wherever it wraps round the first.
func twistedTorus(twist int, shape ...int) network {
	net := torus(shape...)
	for i, l := range net.links[:net.switches] {
		if l[1] < l[0] {
			y := l[1] / shape[0] % shape[1]
			net.links[i][1] += ((y+twist)%shape[1] - y) * shape[0]
		}
	}
	return net
}

// randomGraph is a ring, so that it is connected, with random matchings added. Repeats make it slightly irregular.
func randomGraph(random *rand.Rand, switches, degree int) network {
	net := torus(switches)
	for range degree - 2 {
		for pair := range slices.Chunk(random.Perm(switches), 2) {
			net.links = append(net.links, [2]int{pair[0], pair[len(pair)-1]})
		}
	}
	return net
}

func refuse(t *testing.T, name string, net network) {
	t.Helper()
	if l := Recover(net.shuffled(seeded(1))); l != nil {
		t.Errorf("%s came out as %s", name, summary(l))
	}
}

func TestFatTreesAreNotLattices(t *testing.T) {
	var trees [][2][]int
	for leaves := 2; leaves <= 32; leaves++ {
		for spines := 1; spines <= 16; spines++ {
			trees = append(trees, [2][]int{{leaves}, {spines}})
		}
	}
	for i := range 4 * 4 * 4 * 4 {
		if down, up := []int{1 + i%4, 2 + i/4%4}, []int{1 + i/16%4, 1 + i/64}; up[0] <= down[0] {
			trees = append(trees, [2][]int{down, up})
		}
	}
	for levels := 3; levels <= 7; levels++ {
		trees = append(trees, [2][]int{slices.Repeat([]int{2}, levels), slices.Repeat([]int{2}, levels)})
	}
	for _, tree := range trees {
		net, leaves := fatTree(tree[0], tree[1])
		neighbours := make([][]int, net.switches)
		for _, l := range net.links {
			neighbours[l[0]], neighbours[l[1]] = append(neighbours[l[0]], l[1]), append(neighbours[l[1]], l[0])
		}
		// The cabling of a large tree gives it away. A small one may need its hosts to.
		if net.switches > 20 || !InTiers(neighbours, func(sw int) bool { return sw < leaves }) {
			refuse(t, fmt.Sprint("the fat tree ", tree), net)
		}
	}
}

func TestLatticesAreNotInTiers(t *testing.T) {
	neighbours := torus(6, 6).shuffled(seeded(1))
	for _, withHosts := range []int{0, 1, 2, 18, 35, 36} {
		if InTiers(neighbours, func(sw int) bool { return sw < withHosts }) {
			t.Errorf("a torus with hosts on %d switches is in tiers", withHosts)
		}
	}
}

func TestTwistedToriAreNotLattices(t *testing.T) {
	for _, shape := range [][]int{{3, 3}, {4, 4}, {4, 8}, {5, 5}, {6, 6}, {8, 4}, {16, 16}, {4, 4, 4}, {4, 8, 4}, {6, 6, 6}} {
		for twist := 1; twist <= shape[1]/2; twist++ {
			net, name := twistedTorus(twist, shape...), fmt.Sprint(shape, " twisted by ", twist)
			refuse(t, name, net)
			net, _ = net.damaged(seeded(twist), damage{twist % 2, 1})
			refuse(t, name+" and damaged", net)
		}
	}
}

// With a dozen switches or fewer, a sparse random graph often is a damaged lattice.
func TestRandomGraphsAreNotLattices(t *testing.T) {
	for _, switches := range []int{16, 20, 24, 27, 36, 64, 512} {
		for seed := range 20 {
			degree := 3 + seed%4
			refuse(t, fmt.Sprintf("random graph %d, with %d switches of degree %d,", seed, switches, degree), randomGraph(seeded(seed), switches, degree))
		}
	}
}

func TestTooLittleOrInPieces(t *testing.T) {
	refuse(t, "nothing", network{})
	refuse(t, "one switch", network{switches: 1})
	refuse(t, "two switches", mesh(2))
	refuse(t, "a torus and a stray switch", network{26, torus(5, 5).links})
}

func TestOneStrayCableIsNotOverlooked(t *testing.T) {
	net := torus(6, 6, 6)
	net.links = append(net.links, [2]int{0, 100})
	refuse(t, "a torus with a stray cable", net)
}
