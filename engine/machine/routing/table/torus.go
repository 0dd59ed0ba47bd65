package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// The bits of a lane under torus-2QoS. A third would be the level of service, of which one is modelled.
const (
	datelineLane routing.Lane = 1 // the shortest way from source to destination wraps round the hop's dimension
	turnLane     routing.Lane = 2 // the hop before was in a later dimension, against dimension order
)

// Torus is OpenSM's torus-2QoS: dimension order, in which a route goes the long way round a broken ring,
// and turns early where it would have turned in a failed switch. It implements routing.SwitchRouter.
type Torus struct {
	table *Table
	rings []ring  // by dimension
	along []uint8 // by link: its dimension
	lanes int
}

// ring is a dimension of a grid.
type ring struct {
	size, stride int
	wraps        bool
}

func (r ring) place(s topology.Switch) int { return int(s) / r.stride % r.size }

// at returns the switch of s's ring that is at a place, which may lie one beyond either end.
func (r ring) at(s topology.Switch, place int) topology.Switch {
	return s + topology.Switch(((place+r.size)%r.size-r.place(s))*r.stride)
}

// shortest returns the hops from one place to another, negative if they go down, and whether they cross the dateline. A tie does not.
func (r ring) shortest(from, to int) (hops int, crosses bool) {
	switch hops = to - from; {
	case r.wraps && 2*hops > r.size:
		return hops - r.size, true
	case r.wraps && -2*hops > r.size:
		return hops + r.size, true
	}
	return hops, false
}

// IsTorus reports whether m has a shape that Torus2QoS knows. The four bits of a service level are enough for three dimensions.
func IsTorus(m *topology.Machine) bool {
	return m.Grid != nil && !m.Grid.Twisted && len(ringsOf(m.Grid)) <= 3
}

func ringsOf(grid *topology.Grid) (rings []ring) {
	stride := 1
	for dim, size := range grid.Shape {
		if size > 1 {
			rings = append(rings, ring{size, stride, grid.Wrap[dim] && size > 2})
		}
		stride *= size
	}
	return rings
}

// Torus2QoS routes a torus or mesh. Like OpenSM, it refuses the faults that its lanes cannot make safe.
func Torus2QoS(m *topology.Machine) (*Torus, error) {
	if !IsTorus(m) {
		return nil, errors.New("it needs a torus or mesh of up to three dimensions, with no twist")
	}
	if err := checkSize(m); err != nil {
		return nil, err
	}
	t := &Torus{table: newTable(m, "torus-2QoS"), rings: ringsOf(m.Grid), along: make([]uint8, m.Links()), lanes: 1}
	w := newRingWalker(newGraph(m), t.rings)
	if err := w.checkFaults(); err != nil {
		return nil, err
	}
	if err := w.fill(t.table); err != nil {
		return nil, err
	}
	for i, e := range w.step {
		if e != noEdge {
			for _, l := range w.cables[e] {
				t.along[l] = uint8(i / 2 % len(t.rings))
			}
		}
	}
	if slices.ContainsFunc(t.rings, func(r ring) bool { return r.wraps }) {
		t.lanes += int(datelineLane)
	}
	if t.TurnsEarly() {
		t.lanes += int(turnLane)
	}
	return t, nil
}

// TurnsEarly reports whether some routes may leave dimension order, to pass a failed switch.
func (t *Torus) TurnsEarly() bool { return len(t.table.m.Damage.Switches) > 0 && len(t.rings) > 1 }

// Name implements routing.Router.
func (t *Torus) Name() string { return t.table.name }

// Lanes implements routing.Router.
func (t *Torus) Lanes() int { return t.lanes }

// Distance implements routing.Router.
func (t *Torus) Distance(from, to topology.Node) int { return t.table.Distance(from, to) }

// Route implements routing.Router.
func (t *Torus) Route(hops []routing.Hop, from, to topology.Node) []routing.Hop {
	hosts := t.table.m.Hosts
	return t.setLanes(t.table.Route(hops, from, to), len(hops), hosts[from].Switch, hosts[to].Switch)
}

// Path implements routing.SwitchRouter.
func (t *Torus) Path(hops []routing.Hop, from, to topology.Switch) []routing.Hop {
	return t.setLanes(t.table.Path(hops, from, to), len(hops), from, to)
}

// setLanes gives lanes to hops[first:]. The datelines are those of the sound machine, since a
// service level must outlast a fault, and a ring that is broken needs none.
func (t *Torus) setLanes(hops []routing.Hop, first int, from, to topology.Switch) []routing.Hop {
	var lanes [3]routing.Lane
	for dim, r := range t.rings {
		if _, crosses := r.shortest(r.place(from), r.place(to)); crosses {
			lanes[dim] = datelineLane
		}
	}
	for i, before := first, uint8(0); i < len(hops); i++ {
		dim := t.along[hops[i].Link]
		if hops[i].Lane = lanes[dim]; dim < before {
			hops[i].Lane |= turnLane
		}
		before = dim
	}
	return hops
}

func noRoute(m *topology.Machine, from, to topology.Switch) error {
	return fmt.Errorf("the faults leave it no route from %s to %s", m.SwitchName(from), m.SwitchName(to))
}
