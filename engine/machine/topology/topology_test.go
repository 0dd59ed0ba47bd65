package topology

import (
	"maps"
	"slices"
	"testing"
)

func cabling(dims, concentration int) GridCabling {
	return GridCabling{Bandwidth: 1e9, Redundant: slices.Repeat([]int{1}, dims), Ejection: 1, Concentration: concentration}
}

func grid(shape []int, wrap ...bool) *Machine {
	return NewGrid(Torus, &Grid{Shape: shape, Wrap: wrap}, cabling(len(shape), 2))
}

func dragonfly(pattern InterGroup, ports int, shape ...int) *Machine {
	return NewDragonfly(DragonflyPlan{shape, ports, pattern}, cabling(len(shape), 1))
}

func TestMachines(t *testing.T) {
	for _, c := range []struct {
		m                       *Machine
		describe                string
		switches, nodes, cables int
	}{
		{grid([]int{4, 3, 2}, true, true, true), "4x3x2 torus", 24, 48, 72},
		{grid([]int{4, 3}, false, false), "4x3 mesh", 12, 24, 17},
		{grid([]int{5, 1, 2}, true, true, false), "5x1x2 mesh wrapped in dimensions 0,1", 10, 20, 15},
		{NewHypercube([]int{4, 3}, cabling(2, 1)), "4x3 hypercube", 12, 12, 30},
		{NewStar(cabling(0, 5)), "star of 5 nodes", 1, 5, 0},
		{dragonfly(Circulant, 2, 4, 9), "dragonfly of 9 groups of 4", 36, 36, 54 + 36},
		{dragonfly(AllToAll, 8, 4, 5), "dragonfly of 5 groups of 4", 20, 20, 30 + 80},
		{dragonfly(Single, 1, 4, 5), "dragonfly of 5 groups of 4", 20, 20, 30 + 10},
		{dragonfly(Single, 1, 3, 5), "dragonfly of 5 groups of 3", 15, 15, 15 + 10}, // the odd switch's link is completed
		{dragonfly(AllToAll, 2, 3, 2), "dragonfly of 2 groups of 3", 6, 6, 6 + 9},
		{dragonfly(Indexed, 1, 3, 2, 4), "dragonfly of 4 groups of 6", 24, 24, 4*9 + 6},
		{NewFatTree(FatTreePlan{Pods: 2, Leaves: 6, Aggs: 4, Cores: 2, LeafUp: 4, AggUp: 4}, cabling(0, 6)), "3-level fat tree of 72 nodes", 22, 72, 48 + 32},
		{NewTieredTree([]Tier{{4, 2, 2}}, cabling(0, 4)), "2-level fat tree of 16 nodes", 6, 16, 16},
		{NewTieredTree([]Tier{{2, 2, 1}, {3, 2, 2}, {2, 3, 1}}, cabling(0, 1)), "4-level fat tree of 12 nodes", 12 + 12 + 8 + 12, 12, 24 + 48 + 24},
	} {
		m, ends := c.m, 0
		for l, to := range m.To {
			if to == NoSwitch {
				continue
			}
			ends++
			l := Link(l)
			if back := m.Reverse(l); m.From(back) != to || m.To[back] != m.From(l) || m.Reverse(back) != l {
				t.Errorf("%s: %s has no way back of its own", c.describe, m.LinkName(l))
			}
		}
		if m.Describe() != c.describe || m.Switches() != c.switches || m.Nodes() != c.nodes || ends != 2*c.cables || len(m.Parts()) != 1 {
			t.Errorf("%s: got %s with %d switches, %d nodes, %d cables, %d parts", c.describe, m.Describe(), m.Switches(), m.Nodes(), ends/2, len(m.Parts()))
		}
	}
}

func TestGridPortsAndNames(t *testing.T) {
	m := grid([]int{4, 3, 2}, true, false, true)
	s := m.Grid.At([]int{3, 2, 1})
	var names []string
	for l := m.First[s]; l < m.First[s+1]; l++ {
		names = append(names, m.LinkName(l))
	}
	want := []string{"(3,2,1) → (0,2,1)", "(3,2,1) → (2,2,1)", "(3,2,1) port 2", "(3,2,1) → (3,1,1)", "(3,2,1) → (3,2,0) (port 4)", "(3,2,1) → (3,2,0) (port 5)"}
	if s != 23 || !slices.Equal(names, want) {
		t.Errorf("switch %d has the links %q", s, names)
	}
}

func TestFaultsLeaveTheOriginalAlone(t *testing.T) {
	whole := grid([]int{3, 3}, false, false)
	link, slow := whole.Between(0, 1)[0], whole.Between(7, 8)[0]
	m := whole.With(Faults{Switches: []Switch{4}, Links: []Link{link, link}, Slow: map[Link]Slowing{slow: {Fraction: 0.25}}})
	if m.Nodes() != 16 || !m.Failed(4) || len(m.Damage.Links) != 10 || m.To[link] != NoSwitch || m.Meant(link) != 1 {
		t.Errorf("damage is %+v with %d nodes", m.Damage, m.Nodes())
	}
	if first, end := m.NodesOf(5); first != 8 || end != 10 {
		t.Errorf("switch 5 has nodes %d to %d", first, end)
	}
	if got := m.Cable(m.Reverse(slow)).Bandwidth; got != 0.25e9 {
		t.Errorf("the way back of the slowed link has %v", got)
	}
	if whole.Nodes() != 18 || whole.To[link] != 1 || whole.Cable(slow).Bandwidth != 1e9 || !whole.Damage.Intact() {
		t.Error("the original changed")
	}
}

// Crossed cables must pair up by their ports, not by the order in which each end lists them.
func TestCrossedCables(t *testing.T) {
	m := NewCustom([]SwitchPlan{
		{ID: "a", Cables: []CablePlan{{Port: 1, FarPort: 9, To: 1}, {Port: 2, FarPort: 8, To: 1}}},
		{ID: "b", Cables: []CablePlan{{Port: 8, FarPort: 2, To: 0}, {Port: 9, FarPort: 1, To: 0}}},
	}, nil)
	for l := range Link(4) {
		if near, far := m.Port(l), m.Port(m.Reverse(l)); near+far != 10 {
			t.Errorf("port %d is paired with port %d", near, far)
		}
	}
}

func TestTrunks(t *testing.T) {
	for _, c := range []struct {
		m    *Machine
		want map[int]int // trunks, by their number of links
	}{
		{grid([]int{2, 3}, true, true), map[int]int{1: 24}},
		{NewTieredTree([]Tier{{2, 3, 1}, {2, 2, 2}}, cabling(0, 1)), map[int]int{3: 8, 12: 4}},
		{NewDragonflyPlus(DragonflyPlan{[]int{4, 3}, 4, AllToAll}, cabling(0, 1)), map[int]int{4: 24, 8: 6}},
		{dragonfly(AllToAll, 2, 4, 3), map[int]int{1: 48, 4: 6}},
	} {
		widths, got := map[Link]int{}, map[int]int{}
		for _, first := range c.m.Trunks() {
			widths[first]++
		}
		for _, width := range widths {
			got[width]++
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("the %s has the trunks %v, want %v", c.m.Describe(), got, c.want)
		}
	}
}
