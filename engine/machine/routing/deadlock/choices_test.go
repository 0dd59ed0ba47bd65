package deadlock_test

import (
	"errors"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/routing/adaptive"
	"github.com/toruscope/toruscope/engine/machine/routing/deadlock"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// spoiled is a routing with a mistake in every step.
type spoiled struct {
	*adaptive.Router
	routing.Choices
	spoil func(*routing.Step)
}

func (s spoiled) NewChoices() routing.Choices {
	s.Choices = s.Router.NewChoices()
	return s
}

func (s spoiled) all(steps []routing.Step, from int) []routing.Step {
	for i := from; i < len(steps); i++ {
		s.spoil(&steps[i])
	}
	return steps
}

func (s spoiled) Steps(steps []routing.Step, at, to topology.Switch, p routing.Progress) []routing.Step {
	return s.all(s.Choices.Steps(steps, at, to, p), len(steps))
}

func (s spoiled) Diversions(steps []routing.Step, at, via topology.Switch, p routing.Progress) []routing.Step {
	return s.all(s.Choices.Diversions(steps, at, via, p), len(steps))
}

func TestTheCheckFindsMistakesInLanes(t *testing.T) {
	cabling := topology.GridCabling{Bandwidth: 1e9, Redundant: []int{1, 1}, Ejection: 1, Concentration: 1}
	grid := topology.NewGrid(topology.Torus, &topology.Grid{Shape: []int{5, 4}, Wrap: []bool{true, true}}, cabling)
	torus := adaptive.Setup{Machine: grid, Usual: routing.NewGrid(grid, routing.TiesSplit)}
	plan := topology.DragonflyPlan{Shape: []int{4, 9}, GlobalPorts: 2, InterGroup: topology.Circulant}
	dragonfly := func(m *topology.Machine) adaptive.Setup {
		usual, err := routing.NewDragonfly(m, plan, false)
		if err != nil {
			t.Fatal(err)
		}
		return adaptive.Setup{Machine: m, Usual: usual}
	}
	whole := dragonfly(topology.NewDragonfly(plan, cabling))
	damaged := dragonfly(whole.Machine.With(topology.Faults{Links: []topology.Link{1}}))
	escape, err := adaptive.NewEscape(torus)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		mistake string
		m       *topology.Machine
		router  *adaptive.Router
		spoil   func(*routing.Step)
		unsound bool
	}{
		{"both legs on the same lanes", grid, adaptive.NewTwoLegs(torus, adaptive.Valiant), func(s *routing.Step) { s.Lane %= 2 }, false},
		{"no dateline on the first leg", grid, adaptive.NewTwoLegs(torus, adaptive.UGAL), func(s *routing.Step) {
			if s.Stage == routing.ToVia {
				s.Lane = 0
			}
		}, false},
		{"waiting for the adaptive lane", grid, escape, func(s *routing.Step) { s.Optional = false }, false},
		{"no dateline in the escape", grid, escape, func(s *routing.Step) { s.Lane &= 2 }, false},
		{"no escape", grid, escape, func(s *routing.Step) { s.Optional = true }, true},
		{"too few lanes for PAR", whole.Machine, adaptive.NewDragonfly(whole, adaptive.PAR), func(s *routing.Step) { s.Lane = min(s.Lane, 3) }, false},
		{"a seventh lane of six", whole.Machine, adaptive.NewDragonfly(whole, adaptive.PAR), func(s *routing.Step) { s.Lane = routing.Lane(s.Hops - 1) }, true},
		{"a rescue on the first lanes", damaged.Machine, adaptive.NewDragonfly(damaged, adaptive.UGAL), func(s *routing.Step) { s.Lane %= 6 }, false},
	} {
		if v, err := deadlock.Check(c.m, c.router); err != nil || v.Cycle != nil {
			t.Errorf("without %s: %+v, %v", c.mistake, v, err)
		}
		v, err := deadlock.Check(c.m, spoiled{Router: c.router, spoil: c.spoil})
		if errors.Is(err, deadlock.ErrUnsound) != c.unsound || !c.unsound && (v == nil || v.Cycle == nil) {
			t.Errorf("with %s: %+v, %v", c.mistake, v, err)
		}
	}
}
