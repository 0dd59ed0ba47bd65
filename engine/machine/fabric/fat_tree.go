package fabric

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

const (
	podsKey     = "topology.num_agg_subtrees"
	leavesKey   = "topology.leaf_switches_per_subtree"
	aggsKey     = "topology.agg_switches_per_subtree"
	coresKey    = "topology.num_core_switches"
	leafUpKey   = "topology.up_ports_per_leaf_switch"
	aggDownKey  = "topology.down_ports_per_agg_switch"
	aggUpKey    = "topology.up_ports_per_agg_switch"
	coreDownKey = "topology.down_ports_per_core_switch"

	downKey     = "topology.down"
	upKey       = "topology.up"
	parallelKey = "topology.parallel"
)

func (b *builder) wireFatTree() error {
	f, c := &b.Config.Topology.FatTree, b.cabling()
	if f.Down != nil {
		return b.wireTieredTree()
	}
	if err := b.refuse("a fat tree without "+downKey, upKey, parallelKey); err != nil {
		return err
	}
	leaves, aggs := product([]int{f.Pods, f.Leaves}), product([]int{f.Pods, f.Aggs})
	ports := 2 * (leaves*float64(f.LeafUp) + aggs*float64(f.AggUp))
	if err := checkSize(podsKey, leaves+aggs+float64(f.Cores), leaves*float64(c.Concentration), ports); err != nil {
		return err
	}
	plan := topology.FatTreePlan{Pods: f.Pods, Leaves: f.Leaves, Aggs: f.Aggs, Cores: f.Cores, LeafUp: f.LeafUp, AggUp: f.AggUp}
	if err := checkPorts(f, plan); err != nil {
		return err
	}
	b.Machine = topology.NewFatTree(plan, c)
	b.countLikeSST(sstTreeHops(plan))
	b.usual = func() (routing.Router, error) {
		return routing.NewFatTree(b.Machine, plan, b.Config.Switch.Router.Static), nil
	}
	return nil
}

// checkPorts requires that every cable has two ends, and that the cables are shared evenly.
func checkPorts(f *config.FatTree, p topology.FatTreePlan) error {
	switch {
	case p.LeafUp%p.Aggs != 0:
		return diag.KeyErrorf(leafUpKey, "the %d up ports of a leaf cannot be shared evenly among %d aggregation switches", p.LeafUp, p.Aggs).
			Advise("make %s a multiple of %d", leafUpKey, p.Aggs)
	case f.AggDown != p.AggDown():
		return diag.KeyErrorf(aggDownKey, "the leaves of a pod have %d up ports, but its aggregation switches have %d down", p.Leaves*p.LeafUp, p.Aggs*f.AggDown).
			Advise("set %s = %d", aggDownKey, p.AggDown())
	case p.Aggs*p.AggUp%p.Cores != 0:
		return diag.KeyErrorf(coresKey, "the %d links out of a pod cannot be shared evenly among %d cores", p.Aggs*p.AggUp, p.Cores).
			Advise("make %s a divisor of %d", coresKey, p.Aggs*p.AggUp)
	case f.CoreDown != p.CoreDown():
		return diag.KeyErrorf(coreDownKey, "the pods have %d up ports, but the cores have %d down", p.Pods*p.Aggs*p.AggUp, p.Cores*f.CoreDown).
			Advise("set %s = %d", coreDownKey, p.CoreDown())
	}
	return nil
}

func (b *builder) wireTieredTree() error {
	tiers, err := b.tiers()
	if err != nil {
		return err
	}
	c := b.cabling()
	if c.Concentration != tiers[0].Down {
		return diag.KeyErrorf("topology.concentration", "%s puts %d nodes on a leaf, not %d", downKey, tiers[0].Down, c.Concentration).Advise("leave it out")
	}
	// A node has one cable to one switch, so one that needs more becomes a switch itself.
	if tiers[0].Up*tiers[0].Parallel == 1 {
		tiers = tiers[1:]
	} else {
		c.Concentration = 1
	}
	if err := checkTiers(tiers, c.Concentration); err != nil {
		return err
	}
	b.Machine = topology.NewTieredTree(tiers, c)
	b.usual = func() (routing.Router, error) { return routing.NewTieredTree(b.Machine, tiers), nil }
	return nil
}

// tiers reads SimGrid's lists. The first tier joins the nodes to the leaves.
func (b *builder) tiers() ([]topology.Tier, error) {
	f := b.Config.Topology.FatTree
	if len(f.Down) > config.MaxDimensions {
		return nil, diag.KeyErrorf(downKey, "the tree has %d levels, over the limit of %d", len(f.Down), config.MaxDimensions)
	}
	if len(f.Parallel) == 1 {
		f.Parallel = slices.Repeat(f.Parallel, len(f.Down))
	}
	oneEach := func(key string, list []int) error {
		if len(list) == len(f.Down) {
			return nil
		}
		return diag.KeyErrorf(key, "%s has %d values, but %s has %d", key, len(list), downKey, len(f.Down)).Advise("give one for each level")
	}
	if err := cmp.Or(oneEach(upKey, f.Up), oneEach(parallelKey, f.Parallel)); err != nil {
		return nil, err
	}
	tiers := make([]topology.Tier, len(f.Down))
	for i := range tiers {
		tiers[i] = topology.Tier{Down: f.Down[i], Up: f.Up[i], Parallel: f.Parallel[i]}
	}
	return tiers, b.refuse("a fat tree with "+downKey, podsKey, leavesKey, aggsKey, coresKey, leafUpKey, aggDownKey, aggUpKey, coreDownKey)
}

func checkTiers(tiers []topology.Tier, nodesEach int) error {
	leaves := 1.0
	for _, t := range tiers {
		leaves *= float64(t.Down)
	}
	level, switches, ports := leaves, leaves, 0.0
	for _, t := range tiers {
		ports += 2 * level * float64(t.Up) * float64(t.Parallel)
		level = level / float64(t.Down) * float64(t.Up)
		switches += level
	}
	return checkSize(downKey, switches, leaves*float64(nodesEach), ports)
}
