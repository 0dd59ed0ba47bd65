package config

import (
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/support/whole"
)

// FatTree holds the keys of a fat tree: SST/macro's three levels, or SimGrid's lists if Down is set.
type FatTree struct {
	Pods, Leaves, Aggs, Cores        int
	LeafUp, AggDown, AggUp, CoreDown int

	Down, Up, Parallel []int // by level, from the nodes up
}

// Dragonfly holds the keys of a dragonfly, besides its geometry.
type Dragonfly struct {
	GlobalPorts int
	InterGroup  string
}

func (c *Config) fatTreeKeys() []Key {
	f := &c.Topology.FatTree
	tree := when("topology.name", "fat_tree")
	count := func(name string, field *int, usual string, derive func() int, help string) Key {
		return Key{Name: name, Value: integer(field, 1, maxCount), Default: usual, When: tree, Help: help,
			derive: func() string { return strconv.Itoa(min(max(derive(), 1), maxCount)) }}
	}
	leaves := func() int { return whole.CeilDiv(c.nodesToHold(), c.Topology.Concentration) }
	return []Key{
		count("leaf_switches_per_subtree", &f.Leaves, "to hold the ranks, else 64 nodes", func() int {
			if f.Pods > 0 {
				return whole.CeilDiv(leaves(), f.Pods)
			}
			return root(leaves(), 2)
		}, "Leaves in each pod."),
		count("num_agg_subtrees", &f.Pods, "to hold the ranks, else 64 nodes", func() int { return whole.CeilDiv(leaves(), f.Leaves) },
			"Pods: sets of leaves with their aggregation switches."),
		count("agg_switches_per_subtree", &f.Aggs, "one for each up port of a leaf, else one for each leaf", func() int {
			if f.LeafUp > 0 {
				return f.LeafUp
			}
			return f.Leaves
		}, "Aggregation switches in each pod."),
		count("up_ports_per_leaf_switch", &f.LeafUp, "one for each aggregation switch", func() int { return f.Aggs },
			"Links from a leaf to the aggregation switches of its pod."),
		count("down_ports_per_agg_switch", &f.AggDown, "what the leaves need", func() int { return f.Leaves * f.LeafUp / f.Aggs },
			"Links from an aggregation switch to the leaves of its pod."),
		count("up_ports_per_agg_switch", &f.AggUp, "as many as lead down", func() int { return f.AggDown },
			"Links from an aggregation switch to the cores. Fewer than lead down make a tapered tree."),
		count("num_core_switches", &f.Cores, "one for each link out of a pod", func() int { return f.Aggs * f.AggUp },
			"Core switches."),
		count("down_ports_per_core_switch", &f.CoreDown, "what the pods need", func() int { return f.Pods * (f.Aggs * f.AggUp / f.Cores) },
			"Links from a core switch to the pods."),
		{Name: "down", Value: integers(&f.Down, 1, maxCount), When: tree, Suggest: []string{"[16,8]"},
			Help: "Makes a tree of any height, as in SimGrid: the children of a switch at each level, from the leaves up."},
		{Name: "up", Value: integers(&f.Up, 1, maxCount), Default: "1 for the nodes, then as many as lead down", derive: f.defaultUp, When: tree,
			Help: "With topology.down: the parents of a node, of a leaf, and so on."},
		{Name: "parallel", Value: integers(&f.Parallel, 1, 1<<16), Default: "1", When: tree,
			Help: "With topology.down: the cables between a child and a parent at each level. One value serves for all."},
	}
}

func (f *FatTree) defaultUp() string {
	return FormatInts(slices.Concat([]int{1}, f.Down)[:max(len(f.Down), 1)])
}

// nodesPerLeaf is 1, as in SST/macro, once the config gives the tree a size.
func (c *Config) nodesPerLeaf() int {
	switch f := &c.Topology.FatTree; {
	case f.Down != nil:
		return min(f.Down[0], MaxRanks)
	case f.Pods > 0 || f.Leaves > 0:
		return 1
	}
	return root(c.nodesToHold(), 3)
}

func (c *Config) dragonflyKeys() []Key {
	d := &c.Topology.Dragonfly
	return slices.Concat([]Key{
		{Name: "inter_group", Value: choice(&d.InterGroup, "circulant", "alltoall", "single"), Default: "circulant, or alltoall for a dragonfly+",
			derive: c.defaultInterGroup, When: when("topology.name", "dragonfly", "dragonfly_plus"),
			Help: "The pattern of the links between groups."},
		{Name: "h", Aliases: []string{"group_connections"}, Value: integer(&d.GlobalPorts, 1, 1<<16),
			Default: "the fewest that join every pair of groups", derive: c.defaultGlobalPorts, When: when("topology.name", "dragonfly", "dragonfly_plus", "cascade"),
			Help: "Links from each switch, or each spine of a dragonfly+, to other groups."},
	}, inert("no machine or routing here draws random numbers", "seed"))
}

func (c *Config) defaultInterGroup() string {
	if c.Topology.Name == "dragonfly_plus" {
		return "alltoall"
	}
	return "circulant"
}

// dragonflyShape returns groups of about the balanced size, preferring one that leaves no switch over.
func (c *Config) dragonflyShape() []int {
	switches := whole.CeilDiv(c.nodesToHold(), c.Topology.Concentration)
	size := min(root(2*switches, 3), switches)
	if c.Topology.Dragonfly.InterGroup == "single" {
		size = root(switches, 2)
		size += size % 2
	}
	for exact := size; exact <= 2*size; exact++ {
		if switches%exact == 0 {
			return []int{exact, switches / exact}
		}
	}
	return []int{size, whole.CeilDiv(switches, size)}
}

func (c *Config) defaultGlobalPorts() string {
	t, ports := &c.Topology, 1
	if t.Name == "cascade" && len(t.Geometry) == 3 {
		ports = 2 * whole.CeilDiv(t.Geometry[2]/2+1, min(t.Geometry[0], 1<<15)*min(t.Geometry[1], 1<<15))
	} else if len(t.Geometry) == 2 {
		switch size, groups := t.Geometry[0], t.Geometry[1]; t.Dragonfly.InterGroup {
		case "circulant":
			ports = 2 * max(1, whole.CeilDiv(groups/2, size))
		case "alltoall":
			ports = max(1, groups-1)
		}
	}
	return strconv.Itoa(min(ports, 1<<16))
}
