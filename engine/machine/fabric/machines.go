package fabric

import (
	"slices"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

const geometryKey = "topology.geometry"

// wire builds the machine without its faults.
func (b *builder) wire() error {
	switch b.Config.Topology.Name {
	case topology.Hypercube:
		return b.wireHypercube()
	case topology.FatTree:
		return b.wireFatTree()
	case topology.Dragonfly:
		return b.wireDragonfly()
	case topology.Star:
		return b.wireStar()
	case topology.File:
		return b.wireFile()
	}
	return b.wireGrid()
}

// cabling leaves out the redundancy of the ports to nodes, which SST/macro gives only to a torus.
func (b *builder) cabling() topology.GridCabling {
	t := &b.Config.Topology
	return topology.GridCabling{Bandwidth: b.Config.Switch.Link.Bandwidth, Redundant: t.Redundant, Ejection: 1, Concentration: t.Concentration}
}

// checkRegular refuses a machine of alike switches that is too large.
func (b *builder) checkRegular(portsEach int) error {
	switches := product(b.Config.Topology.Geometry)
	return checkSize(geometryKey, switches, switches*float64(b.Config.Topology.Concentration), switches*float64(portsEach))
}

func (b *builder) wireGrid() error {
	t, c := &b.Config.Topology, b.cabling()
	if err := b.checkRegular(2 * len(t.Geometry)); err != nil {
		return err
	}
	c.Ejection = t.InjectionRedundant
	grid := &topology.Grid{Shape: t.Geometry, Wrap: t.Wrap}
	if t.Fold && t.Name == topology.Torus {
		return b.wireFolded(grid, c)
	}
	b.Machine = topology.NewGrid(t.Name, grid, c)
	b.usual = b.dimensionOrder
	return nil
}

func (b *builder) wireHypercube() error {
	shape := b.Config.Topology.Geometry
	if err := b.checkRegular(sum(shape)); err != nil {
		return err
	}
	b.Machine = topology.NewHypercube(shape, b.cabling())
	b.usual = func() (routing.Router, error) { return routing.NewHypercube(b.Machine), nil }
	return nil
}

func (b *builder) wireStar() error {
	c := b.cabling()
	if err := checkSize("topology.concentration", 1, float64(c.Concentration), 0); err != nil {
		return err
	}
	c.Ejection = b.Config.Topology.InjectionRedundant
	b.Machine = topology.NewStar(c)
	b.usual = func() (routing.Router, error) { return routing.NewStar(b.Machine), nil }
	return nil
}

func (b *builder) wireDragonfly() error {
	plan, err := b.dragonflyPlan()
	if err != nil {
		return err
	}
	if err := b.checkRegular(sum(plan.Local()) + plan.GlobalPorts); err != nil {
		return err
	}
	c := b.cabling()
	if plan.InterGroup != topology.Indexed && slices.Max(c.Redundant) > 1 {
		c.Redundant = []int{1, 1}
		b.notef("topology.redundant is not applied: as in SST/macro, every link of this dragonfly is one cable.")
	}
	b.Machine = topology.NewDragonfly(plan, c)
	b.usual = func() (routing.Router, error) {
		r, err := routing.NewDragonfly(b.Machine, plan, b.Config.Switch.Router.Static)
		if err != nil {
			return nil, diag.KeyErrorf(geometryKey, "dragonfly_minimal cannot route this machine: %v", err).
				Advise("raise topology.h, use fewer groups, or set %s = lash", RouterKey)
		}
		return r, nil
	}
	return nil
}

func (b *builder) dragonflyPlan() (topology.DragonflyPlan, error) {
	t := &b.Config.Topology
	p := topology.DragonflyPlan{Shape: t.Geometry, GlobalPorts: t.Dragonfly.GlobalPorts, InterGroup: topology.InterGroup(t.Dragonfly.InterGroup)}
	const portsKey = "topology.h"
	switch h, others := p.GlobalPorts, p.Groups()-1; {
	case len(p.Shape) == 3:
		p.InterGroup = topology.Indexed
		if product(p.Local()) < float64(p.Groups()) {
			return p, diag.KeyErrorf(geometryKey, "a group of %.0f routers cannot reach %d groups, one from each router", product(p.Local()), p.Groups()).
				Advise("use fewer groups, or larger ones")
		}
		return p, b.refuse("a dragonfly of [routers, chassis, groups]", portsKey, "topology.inter_group")
	case len(p.Shape) != 2:
		return p, diag.KeyErrorf(geometryKey, "a dragonfly's geometry has two or three numbers, not %d", len(p.Shape)).
			Advise("give [switches in a group, groups], such as [8,9], or SimGrid's [routers, chassis, groups]")
	case p.InterGroup == topology.Circulant && h%2 == 1:
		return p, diag.KeyErrorf(portsKey, "circulant links come in pairs, but topology.h is %d", h).Advise("make it even, or set topology.inter_group")
	case p.InterGroup == topology.AllToAll && others > 0 && h%others != 0:
		return p, diag.KeyErrorf(portsKey, "%d links cannot be shared evenly among the %d other groups", h, others).Advise("make topology.h a multiple of %d", others)
	case p.InterGroup == topology.Single && h != 1:
		return p, diag.KeyErrorf(portsKey, "topology.inter_group = single gives a switch one link to other groups, not %d", h).Advise("leave topology.h out")
	}
	return p, nil
}

// refuse fails if the config sets a key that belongs to another form of the topology.
func (b *builder) refuse(form string, keys ...string) error {
	for _, key := range keys {
		if b.Config.IsSet(key) {
			return diag.KeyErrorf(key, "%s has no meaning for %s", key, form).Advise("leave it out")
		}
	}
	return nil
}
