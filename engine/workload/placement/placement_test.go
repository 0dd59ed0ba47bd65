package placement

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// machine is a 4x3 torus with two nodes on each switch.
func machine() *topology.Machine {
	grid := &topology.Grid{Shape: []int{4, 3}, Wrap: []bool{true, true}}
	return topology.NewGrid("torus", grid, topology.GridCabling{Bandwidth: 1, Redundant: []int{1, 1}, Ejection: 1, Concentration: 2})
}

// parse reads keys of node.app1, with semicolons between them.
func parse(keys string) (*config.Config, error) {
	return config.Parse("node.app1." + strings.ReplaceAll(keys, "; ", "\nnode.app1."))
}

func place(p *Placer, keys, file string) ([]topology.Node, error) {
	cfg, err := parse(keys)
	if err != nil {
		return nil, err
	}
	a := cfg.Apps[0]
	return p.Place(Request{Placement: a.Placement, Scope: a.Scope, Ranks: a.Ranks, PPN: a.TasksPerNode, FileName: "f", File: file})
}

func TestPlacements(t *testing.T) {
	for _, c := range []struct{ keys, file, want string }{
		{"launch_cmd = aprun -n 5 -N 2", "", "[0 0 1 1 2]"},
		{"launch_cmd = aprun -n 5 -N 2; indexing = round", "", "[0 1 2 0 1]"},
		{"cart_sizes = [2,2,1]; cart_offsets = [1,1,1]", "", "[11 13 19 21]"},
		{"cart_sizes = [2,1]; cart_offsets = [3,0]", "", "[0 1 6 7]"},
		{"cart_sizes = [2,3,1]; dimension_order = [1,0]", "", "[0 8 16 2 10 18]"},
		{"nodes = [9, 2-4, 9]", "", "[9 2 3 4 9]"},
		{"nodes = 7 3; tasks_per_node = 2", "", "[7 7 3 3]"},
		{"node_id_file = f; size = 2", "3\n8\n5\n1\n", "[5 8]"},
		{"node_id_file = f; indexing = node_id", "3\n8\n5\n8", "[8 5 8]"},
		{"coordinate_file = f; indexing = coordinate", "2 3\n1 2 1\n0 0 0\n", "[19 0]"},
		{"coordinate_file = f", "1 3\n1 2 1\n0 0 0\n", "[19]"},
		{"indexing = node_id; node_id_allocation_file = other; node_id_indexing_file = f", "3\n8\n5\n8", "[8 5 8]"},
		{"allocation = stride; allocation_stride = 5; size = 4", "", "[0 5 10 15]"},
		{"hostfile = f", "nid7\nnid2 # spare\nnid7\n", "[2 7]"},
		{"indexing = hostname; hostmap = f", "nid7\nnid2\nnid7\n", "[7 2 7]"},
	} {
		got, err := place(New(machine()), c.keys, c.file)
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v (%v), want %s", c.keys, got, err, c.want)
		}
	}
}

func TestShape(t *testing.T) {
	for keys, want := range map[string]string{
		"size = all":                         "[4 3]",
		"size = 32; tasks_per_node = 2":      "[4 2]",
		"size = 6":                           "[3 1]",
		"size = 10":                          "[]",
		"size = 7":                           "[]",
		"indexing = random":                  "[]",
		"dimension_order = [1,0]":            "[3 4]",
		"cart_sizes = [2,3]; indexing=block": "[2 3]",
	} {
		m := machine()
		cfg, _ := parse(keys)
		nodeOf, err := place(New(m), keys, "")
		if got := fmt.Sprint(Shape(m, cfg.Apps[0].Placement, nodeOf)); err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", keys, got, err, want)
		}
	}
}

func TestRandomPlacementsFollowTheirSeeds(t *testing.T) {
	for keys, seed := range map[string]string{"allocation = random": "random_allocation_seed", "indexing = random": "random_indexer_seed"} {
		draw := func(n int) []topology.Node {
			nodes, err := place(New(machine()), fmt.Sprintf("size = 12; %s; %s = %d", keys, seed, n), "")
			if err != nil {
				t.Fatal(err)
			}
			return nodes
		}
		if !slices.Equal(draw(1), draw(1)) || slices.Equal(draw(1), draw(2)) {
			t.Errorf("%s: seeds 1 and 2 give %v and %v", keys, draw(1), draw(2))
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(draw(3)))); len(distinct) != 12 {
			t.Errorf("%s: 12 ranks are on %v", keys, distinct)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ keys, file, want string }{
		{"size = 23", "", "need 23 nodes, and the jobs before it leave 22"},
		{"nodes = 1-2", "", "node 1 already belongs"},
		{"nodes = 24", "", "there is no node 24"},
		{"nodes = gpu3", "", `no node is called "gpu3"`},
		{"nodes = 4 5; size = 3", "", "the placement has 2"},
		{"allocation = cart", "", "needs node.app1.cart_sizes"},
		{"cart_sizes = [5,1]", "", "does not fit dimension 0"},
		{"cart_sizes = [1,1,3]", "", "do not fit a switch"},
		{"cart_sizes = [1]", "", "machine of 2 dimensions"},
		{"dimension_order = [0,0]", "", "each of the dimensions"},
		{"dimension_order = [0,1,2]", "", "each of the dimensions"},
		{"node_id_file = f", "4\n5\n6\n", "f:1:1: the first number promises 4 nodes, and 2 follow"},
		{"coordinate_file = f", "1 2\n4 0\n", "f:2:1: the machine has no node at [4 0]"},
	} {
		p := New(machine())
		if _, err := place(p, "size = 2", ""); err != nil {
			t.Fatal(err)
		}
		if _, err := place(p, c.keys, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.keys, err, c.want)
		}
	}
}

func FuzzNodeLists(f *testing.F) {
	f.Add("2 3\n1 2 1\n0 0 0\n")
	f.Add("[9, 2-4, gpu]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, allocation := range []config.Allocation{config.AllocateList, config.AllocateNodeID, config.AllocateCoordinate} {
			nodes, err := New(machine()).Place(Request{Placement: config.Placement{Allocation: allocation, Nodes: text}, PPN: 1, File: text})
			if err == nil && (slices.Min(nodes) < 0 || slices.Max(nodes) >= 24) {
				t.Errorf("ranks are on %v", nodes)
			}
		}
	})
}

func TestGreedyDragonflyPassesOverGroupsWithoutRoom(t *testing.T) {
	m := machine()
	m.Layout.Group = []int32{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2}
	p := New(m)
	for _, c := range [][2]string{{"size = 7; num_groups = 1", "[0 1 2 3 4 5 6]"}, {"size = 3; num_groups = 2", "[8 9 16]"}, {"size = 12; num_groups = 3", "[]"}} {
		if got, err := place(p, "allocation = greedy_dfly; "+c[0], ""); fmt.Sprint(got) != c[1] {
			t.Errorf("%s: got %v (%v), want %s", c[0], got, err, c[1])
		}
	}
}
