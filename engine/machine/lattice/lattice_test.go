package lattice

import (
	"slices"
	"testing"
)

func TestNames(t *testing.T) {
	for _, c := range []struct {
		net  network
		want string
	}{
		{mesh(3), "line of 3"},
		{mesh(300), "line of 300"},
		{torus(3), "ring of 3"},
		{torus(8), "ring of 8"},
		{mesh(2, 2), "ring of 4"},
		{mesh(2, 2, 2), "2x2x2 mesh"},
		{mesh(2, 5, 2), "5x2x2 mesh"},
		{mesh(2, 2, 2, 2, 2), "4x4x2 torus"},
		{torus(4, 4, 4), "4x4x4 torus"},
		{torus(3, 4, 5), "5x4x3 torus"},
		{torus(2, 6), "6x2 torus"},
		{torus(3, 3, 3, 3, 3, 3), "3x3x3x3x3x3 torus"},
		{mesh(3, 3, 4, 3, 3), "4x3x3x3x3 mesh"},
		{intact([]int{5, 8}, []bool{false, true}), "8x5 mesh, wrapped in dimension 0"},
		{intact([]int{6, 6, 6}, []bool{false, true, true}), "6x6x6 mesh, wrapped in dimensions 0, 1"},
	} {
		neighbours := c.net.shuffled(seeded(1))
		l := Recover(neighbours)
		if l == nil || l.String() != c.want || verify(t, l, neighbours) != 0 {
			t.Errorf("got %s, want an intact %s", summary(l), c.want)
		}
	}
}

func TestEveryIntactSmallLattice(t *testing.T) {
	for cells := 3; cells <= 72; cells++ {
		f := factoring{cells: cells, divisors: divisors(cells), yield: func(s shape) {
			var sizes []int
			var wrap []bool
			for _, a := range s {
				sizes, wrap = append(sizes, a.size), append(wrap, a.wrap)
			}
			neighbours := intact(sizes, wrap).shuffled(seeded(cells))
			if l := Recover(neighbours); l == nil || verify(t, l, neighbours) != 0 {
				t.Errorf("%v came out as %s", s, summary(l))
			}
		}}
		f.extend(nil, cells, cells*maxDegree)
	}
}

func TestHeavyDamage(t *testing.T) {
	for _, c := range []struct {
		net network
		damage
		want string
	}{
		{torus(8, 8, 8), damage{10, 100}, "8x8x8 torus"},
		{mesh(20, 24), damage{5, 40}, "24x20 mesh"},
		{torus(5, 6, 7, 3), damage{20, 60}, "7x6x5x3 torus"},
	} {
		random := seeded(2)
		net, done := c.net.damaged(random, c.damage)
		neighbours := net.shuffled(random)
		if l := Recover(neighbours); l == nil || l.String() != c.want || verify(t, l, neighbours) != done.parts() {
			t.Errorf("got %s, want %s less %+v", summary(l), c.want, done)
		}
	}
}

func TestParallelCablesKeepTheirRing(t *testing.T) {
	net := torus(4, 4, 4)
	net.links = append(net.links, net.links[:64]...) // the first dimension, again
	net.links = append(net.links, [2]int{5, 5})
	for seed := range 10 {
		neighbours := net.shuffled(seeded(seed))
		l := Recover(neighbours)
		ends := make([]int, 3)
		for v, list := range neighbours {
			for _, w := range list {
				if dim, step := l.Axis(v, w); step != 0 {
					ends[dim]++
				}
			}
		}
		if slices.Sort(ends); !slices.Equal(ends, []int{128, 128, 256}) {
			t.Errorf("cable ends by dimension: %v", ends)
		}
	}
}

func TestAxis(t *testing.T) {
	l := &Lattice{Shape: []int{5, 3}, Wrap: []bool{true, false}, Coordinates: [][]int{{0, 0}, {4, 0}, {0, 1}, {0, 2}, {1, 1}}}
	for _, c := range [][4]int{{0, 1, 0, -1}, {1, 0, 0, 1}, {0, 2, 1, 1}, {3, 2, 1, -1}, {0, 3, 0, 0}, {0, 4, 0, 0}, {0, 0, 0, 0}} {
		if dim, step := l.Axis(c[0], c[1]); dim != c[2] || step != c[3] {
			t.Errorf("Axis(%d, %d) = %d, %d", c[0], c[1], dim, step)
		}
	}
}

func TestWorking(t *testing.T) {
	w := Recover(torus(5, 5).shuffled(seeded(1))).Working
	if w.Polynomial != "x^4 - 34x^2 - 96x - 63" || w.Votes != 25 || len(w.Edge) != 0 {
		t.Errorf("5x5 torus: %+v", w)
	}
	neighbours := mesh(4, 4, 4).shuffled(seeded(1))
	w = Recover(neighbours).Working
	if len(w.Edge) != 56 || w.Votes != 8 || len(neighbours[w.Seed]) != 6 {
		t.Errorf("4x4x4 mesh: %+v", w)
	}
}

// The search would find these shapes unaided, only more slowly, so the survey needs its own test.
func TestSurveySeesAnIntactShapeFromAnywhere(t *testing.T) {
	g := newGraph(intact([]int{7, 4, 3, 5}, []bool{false, true, true, true}).shuffled(seeded(1)))
	local, _ := g.examine()
	want := shape{{7, false}, {5, true}, {3, true}, {2, false}, {2, false}}
	for seed := range g.size() {
		if got, ok := local.survey(g, seed); !ok || !slices.Equal(got, want) {
			t.Fatalf("from switch %d: %v", seed, got)
		}
	}
	if got, want := g.census(local), want.census(); got != want {
		t.Errorf("counted %+v, but the shape gives %+v", got, want)
	}
}

func FuzzRecover(f *testing.F) {
	f.Add([]byte{0, 1, 1, 2, 2, 3, 3, 0})
	f.Add([]byte{0, 1, 1, 2, 3, 4, 4, 5, 0, 3, 1, 4, 2, 2})
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, ends []byte) {
		var net network
		for pair := range slices.Chunk(ends[:len(ends)&^1], 2) {
			v, w := int(pair[0]%32), int(pair[1]%32)
			net.switches, net.links = max(net.switches, v+1, w+1), append(net.links, [2]int{v, w})
		}
		neighbours := net.shuffled(seeded(1))
		if l := Recover(neighbours); l != nil {
			verify(t, l, neighbours)
		}
	})
}
