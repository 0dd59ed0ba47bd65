package fabric

import (
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

const (
	globalPortsKey = "topology.h"
	interGroupKey  = "topology.inter_group"
)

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
	if plan.InterGroup != topology.Indexed {
		b.countLikeSST(sstDragonflyHops(plan))
	}
	b.usual = func() (routing.Router, error) {
		r, err := routing.NewDragonfly(b.Machine, plan, b.Config.Switch.Router.Static)
		return r, b.unjoinedGroups(err)
	}
	return nil
}

func (b *builder) dragonflyPlan() (topology.DragonflyPlan, error) {
	t := &b.Config.Topology
	p := topology.DragonflyPlan{Shape: t.Geometry, GlobalPorts: t.Dragonfly.GlobalPorts, InterGroup: topology.InterGroup(t.Dragonfly.InterGroup)}
	switch h, others := p.GlobalPorts, p.Groups()-1; {
	case len(p.Shape) == 3:
		p.InterGroup = topology.Indexed
		if product(p.Local()) < float64(p.Groups()) {
			return p, diag.KeyErrorf(geometryKey, "a group of %.0f routers cannot reach %d groups, one from each router", product(p.Local()), p.Groups()).
				Advise("use fewer groups, or larger ones")
		}
		return p, b.refuse("a dragonfly of [routers, chassis, groups]", globalPortsKey, interGroupKey)
	case len(p.Shape) != 2:
		return p, diag.KeyErrorf(geometryKey, "a dragonfly's geometry has two or three numbers, not %d", len(p.Shape)).
			Advise("give [switches in a group, groups], such as [8,9], or SimGrid's [routers, chassis, groups]")
	case p.InterGroup == topology.Circulant && h%2 == 1:
		return p, diag.KeyErrorf(globalPortsKey, "circulant links come in pairs, but topology.h is %d", h).Advise("make it even, or set topology.inter_group")
	case p.InterGroup == topology.AllToAll && others > 0 && h%others != 0:
		return p, diag.KeyErrorf(globalPortsKey, "%d links cannot be shared evenly among the %d other groups", h, others).Advise("make topology.h a multiple of %d", others)
	case p.InterGroup == topology.Single && h != 1:
		return p, diag.KeyErrorf(globalPortsKey, "topology.inter_group = single gives a switch one link to other groups, not %d", h).Advise("leave topology.h out")
	}
	return p, nil
}

// unjoinedGroups words the error, if any, of a routing that needs a link between every two groups.
func (b *builder) unjoinedGroups(err error) error {
	if err == nil {
		return nil
	}
	return diag.KeyErrorf(geometryKey, "%s cannot route this machine: %v", usualName(b.Machine), err).
		Advise("raise %s, use fewer groups, or set %s = lash", globalPortsKey, RouterKey)
}

func (b *builder) wireDragonflyPlus() error {
	t := &b.Config.Topology
	if len(t.Geometry) != 2 {
		return diag.KeyErrorf(geometryKey, "the geometry of a dragonfly+ has two numbers, not %d", len(t.Geometry)).
			Advise("give [leaves in a group, groups], such as [4,9]")
	}
	if topology.InterGroup(t.Dragonfly.InterGroup) != topology.AllToAll {
		return diag.KeyErrorf(interGroupKey, "every spine of a dragonfly+ reaches every group, so the pattern cannot be %s", t.Dragonfly.InterGroup).
			Advise("leave it out")
	}
	plan, err := b.dragonflyPlan()
	if err != nil {
		return err
	}
	leaves := product(t.Geometry)
	if err := checkSize(geometryKey, 2*leaves, leaves*float64(t.Concentration), leaves*float64(2*plan.GroupSize()+plan.GlobalPorts)); err != nil {
		return err
	}
	b.Machine = topology.NewDragonflyPlus(plan, b.cabling())
	b.countLikeSST(sstDragonflyPlusHops(plan))
	b.usual = func() (routing.Router, error) {
		return routing.NewDragonflyPlus(b.Machine, plan, b.Config.Switch.Router.Static), nil
	}
	return nil
}

func (b *builder) wireCascade() error {
	t := &b.Config.Topology
	if len(t.Geometry) != 3 {
		return diag.KeyErrorf(geometryKey, "a cascade's geometry has three numbers, not %d", len(t.Geometry)).
			Advise("give [switches in a row, rows in a group, groups], such as [16,6,15]")
	}
	plan := topology.DragonflyPlan{Shape: t.Geometry, GlobalPorts: min(t.Dragonfly.GlobalPorts, t.Geometry[2]-1), InterGroup: topology.Banded}
	if err := b.checkRegular(sum(plan.Local()) + plan.GlobalPorts + 1); err != nil {
		return err
	}
	if b.Config.IsSet(globalPortsKey) && plan.GlobalPorts < t.Dragonfly.GlobalPorts {
		b.notef("%s is taken as %d: a switch of a cascade has one port for each other group.", globalPortsKey, plan.GlobalPorts)
	}
	c := b.cabling()
	if b.Config.Defaults == config.Bare {
		c.Ejection = c.Redundant[2] // SST/macro takes the ports to nodes for global ones
	}
	b.Machine = topology.NewCascade(plan, c)
	b.usual = func() (routing.Router, error) {
		r, err := routing.NewCascade(b.Machine, plan)
		return r, b.unjoinedGroups(err)
	}
	return nil
}
