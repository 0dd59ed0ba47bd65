package lattice

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

func readNeighbours(t testing.TB, text string) [][]int {
	t.Helper()
	f, err := cabling.Parse("fabric", text)
	if err != nil {
		t.Fatal(err)
	}
	return f.Neighbours()
}

func TestReferenceFabrics(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(reftest.Read(t, "opensm", "fabrics", "results.csv"))).ReadAll()
	if err != nil || len(rows) < 30 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		name, isLattice := row[0], row[2] != ""
		neighbours := readNeighbours(t, reftest.Read(t, "opensm", "fabrics", name+".topo.gz"))
		l := Recover(neighbours)
		if (l != nil) != isLattice {
			t.Errorf("%s came out as %s", name, summary(l))
		} else if isLattice {
			verify(t, l, neighbours)
			if want := readTruth(t, name); summary(l) != summary(want) {
				t.Errorf("%s came out as %s, not %s", name, summary(l), summary(want))
			}
		}
	}
}

// readTruth returns the lattice that a reference fabric was cut from, longest side first.
func readTruth(t *testing.T, name string) *Lattice {
	var truth struct {
		Shape, Wrap []int
		Links       [][2][]int `json:"missing_links"`
		Switches    [][]int    `json:"missing_switches"`
	}
	if err := json.Unmarshal([]byte(reftest.Read(t, "opensm", "fabrics", name+".truth.json.gz")), &truth); err != nil {
		t.Fatal(err)
	}
	var axes []axis
	for dim, size := range truth.Shape {
		axes = append(axes, axis{size, truth.Wrap[dim] == 1})
	}
	slices.SortFunc(axes, compareAxes)
	l := &Lattice{MissingLinks: make([][2]int, len(truth.Links)), MissingSwitches: truth.Switches}
	for _, a := range axes {
		l.Shape, l.Wrap = append(l.Shape, a.size), append(l.Wrap, a.wrap)
	}
	return l
}

func TestRealClustersAreNotLattices(t *testing.T) {
	for _, name := range []string{"topograph-ndr.topo", "sx6036-fdr10.topo", "avakas.ports", "plafrim.ports", "plafrim2-a.ports", "plafrim2-b.ports"} {
		if l := Recover(readNeighbours(t, reftest.Read(t, "opensm", "real", name+".gz"))); l != nil {
			t.Errorf("%s came out as %s", name, summary(l))
		}
	}
}

func BenchmarkReadAndRecover(b *testing.B) {
	for _, c := range []struct {
		name string
		net  network
	}{
		{"torus-8x8x8", torus(8, 8, 8)}, {"mesh-8x8x8", mesh(8, 8, 8)}, {"torus-22x23", torus(22, 23)},
		{"torus-4x4x5x6", torus(4, 4, 5, 6)}, {"twisted-8x8x8", twistedTorus(4, 8, 8, 8)},
		{"torus-16x16x16", torus(16, 16, 16)}, {"mesh-64x64", mesh(64, 64)}, {"torus-32x32x32", torus(32, 32, 32)},
	} {
		for _, d := range []damage{{}, {1, 8}, {c.net.switches / 100, c.net.switches / 20}} {
			if d.parts() > 500 {
				continue
			}
			b.Run(fmt.Sprintf("%s/switches-%d/links-%d", c.name, d.switches, d.links), func(b *testing.B) {
				net, _ := c.net.damaged(seeded(1), d)
				f, _ := cabling.Generate(net.switches, net.links, 1, 1)
				var text strings.Builder
				if err := cabling.Write(&text, f); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					if l := Recover(readNeighbours(b, text.String())); (l == nil) != strings.HasPrefix(c.name, "twisted") {
						b.Fatal("came out as ", summary(l))
					}
				}
			})
		}
	}
}
