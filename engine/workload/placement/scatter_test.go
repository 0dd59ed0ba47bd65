package placement

import (
	"fmt"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

func TestAScatteredJobTakesMoreGroupsAsItGrows(t *testing.T) {
	plan := topology.DragonflyPlan{Shape: []int{8, 10}, GlobalPorts: 9, InterGroup: topology.AllToAll}
	m := topology.NewDragonflyPlus(plan, topology.GridCabling{Bandwidth: 1, Ejection: 1, Concentration: 4})
	// The square root would give the last two jobs too few groups of 32 nodes.
	for size, want := range map[int]int{1: 1, 16: 2, 64: 4, 290: 10, 320: 10} {
		nodes, err := place(New(m), fmt.Sprint("scatter = 0.5; size = ", size), "")
		if err != nil {
			t.Fatal(err)
		}
		var groups []int32
		for _, n := range nodes {
			groups = append(groups, m.Layout.Group[m.Hosts[n].Switch])
		}
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(nodes)))); distinct != size || len(slices.Compact(groups)) != want {
			t.Errorf("%d nodes, of which %d differ, lie in the groups %v; want %d groups", size, distinct, groups, want)
		}
	}
}
