package topology

import (
	"slices"
	"testing"
)

func TestFoldKeepsNeighboursTogether(t *testing.T) {
	for _, c := range []struct {
		torus, mesh []int
		apart       int // links of the torus whose ends are two hops apart: only b can close an odd ring
	}{
		{torus: []int{1}},
		{torus: []int{7}, mesh: []int{2, 2, 3}},
		{torus: []int{384}, mesh: []int{4, 3, 3, 2, 2, 3}},
		{torus: []int{64, 64}, mesh: []int{16, 5, 5, 2, 2, 3}},
		{torus: []int{256, 32}, mesh: []int{8, 10, 9, 2, 2, 3}},
		{torus: []int{6, 1, 10}, mesh: []int{2, 2, 2, 2, 2, 3}},
		{torus: []int{2, 2, 2}, mesh: []int{2, 2, 2}},
		{torus: []int{8, 8, 8}, mesh: []int{4, 3, 4, 2, 2, 3}},
		{torus: []int{4, 6, 16}, mesh: []int{8, 2, 2, 2, 2, 3}},
		{torus: []int{5, 4, 5}, mesh: []int{3, 2, 2, 2, 2, 3}, apart: 2 * 20},
		{torus: []int{4, 4, 2, 4}, mesh: []int{2, 2, 2, 2, 2, 2, 2}},
	} {
		torus := grid(c.torus, slices.Repeat([]bool{true}, len(c.torus))...)
		mesh := NewFolded(NewFold(torus.Grid), cabling(len(c.torus), 1))
		place := mesh.Fold.Switches
		if !slices.Equal(mesh.Grid.Shape, c.mesh) || len(sortedSet(slices.Clone(place))) != torus.Switches() {
			t.Errorf("%v folds into %v; want %v, one to one", c.torus, mesh.Grid.Shape, c.mesh)
		}
		apart := 0
		for l, to := range torus.To {
			if to != NoSwitch && len(mesh.Between(place[torus.From(Link(l))], place[to])) == 0 {
				apart++
			}
		}
		if apart != c.apart {
			t.Errorf("%v: %d pairs of neighbours are apart, want %d", c.torus, apart, c.apart)
		}
	}
}
