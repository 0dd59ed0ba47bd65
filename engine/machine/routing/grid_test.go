package routing

import (
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

func newGrid(shape []int, wrap ...bool) *topology.Machine {
	c := topology.GridCabling{Bandwidth: 1e9, Redundant: slices.Repeat([]int{1}, len(shape)), Ejection: 1, Concentration: 1}
	return topology.NewGrid(topology.Torus, &topology.Grid{Shape: shape, Wrap: wrap}, c)
}

func TestDimensionOrder(t *testing.T) {
	m := newGrid([]int{6, 4, 3}, true, true, false)
	for _, c := range []struct {
		why      string
		ties     Ties
		from, to []int
		want     [][2]int // port and lane
	}{
		{"dimension 0 first", TiesUp, []int{0, 0, 0}, []int{1, 1, 1}, [][2]int{{0, 0}, {2, 0}, {4, 0}}},
		{"lane 1 from the wrap to the end of the dimension", TiesUp, []int{4, 0, 0}, []int{1, 1, 0}, [][2]int{{0, 0}, {0, 1}, {0, 1}, {2, 0}}},
		{"the shorter way", TiesUp, []int{0, 0, 0}, []int{4, 0, 0}, [][2]int{{1, 1}, {1, 1}}},
		{"no wrap in an open dimension", TiesUp, []int{0, 0, 2}, []int{0, 0, 0}, [][2]int{{5, 0}, {5, 0}}},
		{"up on a tie", TiesUp, []int{0, 2, 0}, []int{0, 0, 0}, [][2]int{{2, 0}, {2, 1}}},
		{"SimGrid goes down to 0", TiesSimGrid, []int{0, 2, 0}, []int{0, 0, 0}, [][2]int{{3, 0}, {3, 0}}},
		{"but up on other ties", TiesSimGrid, []int{0, 3, 0}, []int{0, 1, 0}, [][2]int{{2, 1}, {2, 1}}},
		{"and up to 0 when that is shorter", TiesSimGrid, []int{0, 3, 0}, []int{0, 0, 0}, [][2]int{{2, 1}}},
	} {
		var got [][2]int
		for _, h := range NewGrid(m, c.ties).Route(nil, topology.Node(m.Grid.At(c.from)), topology.Node(m.Grid.At(c.to))) {
			got = append(got, [2]int{m.Port(h.Link), int(h.Lane)})
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.why, got, c.want)
		}
	}
}

func TestSplitTiesLoadBothWaysAlikeInAnAlltoall(t *testing.T) {
	for _, shape := range [][]int{{8}, {4, 4, 4}, {6, 6}, {10, 2, 4}, {8, 5}} {
		m := newGrid(shape, slices.Repeat([]bool{true}, len(shape))...)
		tally, nodes := NewTally(m, NewGrid(m, TiesSplit)), topology.NIC(m.Nodes())
		for pair := range nodes * nodes {
			tally.Add(Flow{From: pair / nodes, To: pair % nodes}, 1)
		}
		loads := tally.Totals()
		for l, load := range loads {
			if first := loads[m.Port(topology.Link(l))&^1]; load != first {
				t.Fatalf("%v: %s carries %d routes, and another link of its dimension %d", shape, m.LinkName(topology.Link(l)), load, first)
			}
		}
	}
}

// One fault must not send traffic the long way round, nor move any route that did not cross it.
func TestDetoursAreLocal(t *testing.T) {
	whole := newGrid([]int{7, 6, 5}, true, true, true)
	before := NewGrid(whole, TiesUp)
	for _, link := range []topology.Link{0, 6*40 + 2, 6*200 + 5} {
		m := whole.With(topology.Faults{Links: []topology.Link{link}})
		after := NewGrid(m, TiesUp)
		for pair := range topology.Node(m.Nodes() * m.Nodes()) {
			from, to := pair/210, pair%210
			old, now := before.Route(nil, from, to), after.Route(nil, from, to)
			if Works(m, old) && !slices.Equal(old, now) || !Works(m, now) || len(now) > len(old)+2 {
				t.Fatalf("without %s, %d to %d went from %v to %v", m.LinkName(link), from, to, old, now)
			}
		}
	}
}

func TestSprayingTakesTheWorkingWaysInTurn(t *testing.T) {
	plan := topology.FatTreePlan{Pods: 2, Leaves: 2, Aggs: 3, Cores: 3, LeafUp: 3, AggUp: 1}
	whole := topology.NewFatTree(plan, topology.GridCabling{Concentration: 1})
	damaged := whole.With(topology.Faults{Links: whole.Between(3, 9)}) // the far leaf loses its third aggregation switch
	for m, want := range map[*topology.Machine][]int{whole: {1, 2, 0, 1}, damaged: {1, 0, 1, 0}} {
		r := NewFatTree(m, plan, false)
		steering := r.(Sprayer).NewSteering(nil)
		var ports []int
		for range want {
			ports = append(ports, m.Port(steering.Next(1, &Packet{Last: 3}).Link))
		}
		if !slices.Equal(ports, want) || r.Lanes() != 1 {
			t.Errorf("leaf 1 sprays over ports %v in %d lanes, want %v in 1", ports, r.Lanes(), want)
		}
	}
	if _, sprays := NewFatTree(whole, plan, true).(Sprayer); sprays {
		t.Error("a static router sprays")
	}
}
