package lattice

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/support/whole"
)

// network is a test's graph.
type network struct {
	switches int
	links    [][2]int
}

func intact(shape []int, wrap []bool) network {
	return network{whole.Product(shape), Links(shape, wrap)}
}

func torus(shape ...int) network { return intact(shape, slices.Repeat([]bool{true}, len(shape))) }
func mesh(shape ...int) network  { return intact(shape, make([]bool, len(shape))) }

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// shuffled returns the neighbours of each switch, with switches and ports in a random order.
func (n network) shuffled(random *rand.Rand) [][]int {
	name := random.Perm(n.switches)
	neighbours := make([][]int, n.switches)
	for _, i := range random.Perm(len(n.links)) {
		v, w := name[n.links[i][0]], name[n.links[i][1]]
		neighbours[v], neighbours[w] = append(neighbours[v], w), append(neighbours[w], v)
	}
	return neighbours
}

// damaged removes switches and then links at random. It leaves the graph connected,
// so a small one may lose less than was asked; the damage that was done is returned.
func (n network) damaged(random *rand.Rand, want damage) (network, damage) {
	var done damage
	for tries := 0; done != want && tries < 50+2*want.parts(); tries++ {
		next, after := network{n.switches, slices.Clone(n.links)}, done
		if done.switches < want.switches {
			next = next.without(random.IntN(n.switches))
			after.switches++
		} else {
			i := random.IntN(len(n.links))
			next.links = slices.Delete(next.links, i, i+1)
			after.links++
		}
		if !slices.Contains(newGraph(next.shuffled(random)).hopsFrom(0), unreached) {
			n, done = next, after
		}
	}
	return n, done
}

// without removes a switch, and gives its number to the last.
func (n network) without(v int) network {
	rest := network{switches: n.switches - 1}
	for _, l := range n.links {
		if l[0] == v || l[1] == v {
			continue
		}
		if i := slices.Index(l[:], rest.switches); i >= 0 {
			l[i] = v
		}
		rest.links = append(rest.links, l)
	}
	return rest
}

// verify checks an answer by its own arithmetic, and returns the parts that it leaves missing.
func verify(t testing.TB, l *Lattice, neighbours [][]int) int {
	t.Helper()
	taken := map[string]bool{}
	for _, at := range slices.Concat(l.Coordinates, l.MissingSwitches) {
		for dim, x := range at {
			if x < 0 || x >= l.Shape[dim] {
				t.Fatalf("%v is outside the %v", at, l)
			}
		}
		taken[fmt.Sprint(at)] = true
	}
	if cells := whole.Product(l.Shape); len(taken) != cells || len(neighbours)+len(l.MissingSwitches) != cells {
		t.Fatalf("%v: %d switches and %d holes take %d places", l, len(neighbours), len(l.MissingSwitches), len(taken))
	}
	for v, list := range neighbours {
		for _, w := range list {
			if v != w && hops(l, l.Coordinates[v], l.Coordinates[w]) != 1 {
				t.Fatalf("%v: a cable joins %v and %v", l, l.Coordinates[v], l.Coordinates[w])
			}
		}
	}
	for _, m := range l.MissingLinks {
		if hops(l, l.Coordinates[m[0]], l.Coordinates[m[1]]) != 1 || slices.Contains(neighbours[m[0]], m[1]) {
			t.Fatalf("%v: the link %v is not missing", l, m)
		}
	}
	accounted := newGraph(neighbours).links + len(l.MissingLinks)
	for _, link := range Links(l.Shape, l.Wrap) {
		if slices.ContainsFunc(l.MissingSwitches, func(at []int) bool {
			return slices.Equal(at, l.place(link[0])) || slices.Equal(at, l.place(link[1]))
		}) {
			accounted++
		}
	}
	if all := len(Links(l.Shape, l.Wrap)); accounted != all {
		t.Fatalf("%v: %d of %d links are accounted for", l, accounted, all)
	}
	return len(l.MissingLinks) + len(l.MissingSwitches)
}

func hops(l *Lattice, a, b []int) (sum int) {
	for dim := range a {
		d := max(a[dim]-b[dim], b[dim]-a[dim])
		if l.Wrap[dim] {
			d = min(d, l.Shape[dim]-d)
		}
		sum += d
	}
	return sum
}

// Axis returns the dimension along which the cable between two switches runs, and its direction, +1 or -1.
// The step is 0 if they are not side by side.
func (l *Lattice) Axis(from, to int) (dim, step int) {
	a, b := l.Coordinates[from], l.Coordinates[to]
	for dim < len(a) && a[dim] == b[dim] {
		dim++
	}
	if dim == len(a) || !slices.Equal(a[dim+1:], b[dim+1:]) {
		return 0, 0
	}
	switch gap := b[dim] - a[dim]; {
	case gap == 1 || gap == -1:
		return dim, gap
	case l.Wrap[dim] && gap == 1-l.Shape[dim]:
		return dim, 1
	case l.Wrap[dim] && gap == l.Shape[dim]-1:
		return dim, -1
	}
	return 0, 0
}
