package routing

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

func TestGridTallyEqualsWalkingTheRoutes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		grid, cabling := new(topology.Grid), topology.GridCabling{Concentration: 1 + rng.IntN(2)}
		for range 1 + rng.IntN(4) {
			grid.Shape, grid.Wrap = append(grid.Shape, 1+rng.IntN(6)), append(grid.Wrap, rng.IntN(3) > 0)
			cabling.Redundant = append(cabling.Redundant, 1)
		}
		m := topology.NewGrid(topology.Torus, grid, cabling)
		router := newTiedOrder(m, []Ties{TiesSplit, TiesUp, TiesSimGrid}[rng.IntN(3)])
		quick, walked := NewTally(m, router), &routeTally{routes: NewFlows(m, router), bytes: make([]units.Bytes, m.Links())}
		for range 50 {
			from, to, size := topology.NIC(rng.IntN(m.Nodes())), topology.NIC(rng.IntN(m.Nodes())), units.Bytes(rng.IntN(1000))
			if got, want := quick.Add(Flow{From: from, To: to}, size), walked.Add(Flow{From: from, To: to}, size); got != want {
				t.Fatalf("%v: %d hops from %d to %d, want %d", grid, got, from, to, want)
			}
		}
		if !slices.Equal(quick.Totals(), walked.Totals()) {
			t.Fatalf("%v: the totals differ", grid)
		}
	}
}
