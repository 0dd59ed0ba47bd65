package topology

import (
	"slices"
	"testing"
)

func TestFoldKeepsNeighboursTogether(t *testing.T) {
	for want, shape := range map[string][]int{"4x4x4x2x2x2 mesh": {8, 8, 8}, "2x2x2 mesh": {2, 2, 2}, "3x2x2x2 mesh": {4, 6}, "5x2x2 mesh wrapped in dimension 0": {4, 5}} {
		grid := &Grid{Shape: shape, Wrap: slices.Repeat([]bool{true}, len(shape))}
		cabling := GridCabling{Bandwidth: 1, Redundant: slices.Repeat([]int{1}, len(shape)), Ejection: 1, Concentration: 1}
		torus, mesh := NewGrid(Torus, grid, cabling), NewFolded(grid, cabling)
		place := mesh.Fold.Switches
		if got := mesh.Grid.Describe(); got != want || len(slices.Compact(slices.Sorted(slices.Values(place)))) != mesh.Switches() {
			t.Errorf("%v folds into a %s, at %v; want a %s, one to one", shape, got, place, want)
		}
		for l, to := range torus.To {
			if from := torus.From(Link(l)); len(mesh.Between(place[from], place[to])) == 0 {
				t.Fatalf("%v: the neighbours %d and %d are apart", shape, from, to)
			}
		}
	}
}
