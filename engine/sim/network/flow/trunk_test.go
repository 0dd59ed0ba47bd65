package flow

import (
	"testing"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

func TestSpreadFlowsShareATrunk(t *testing.T) {
	// Two leaves of eight nodes under three spines. The four destinations all have their fixed route over spine 0 or 1.
	tiers := []topology.Tier{{Down: 2, Up: 3, Parallel: 1}}
	m := topology.NewTieredTree(tiers, topology.GridCabling{Bandwidth: 1e9, Ejection: 1, Concentration: 8})
	transfers := []transfer{{0, 0, 9, 3e6}, {0, 1, 12, 3e6}, {0, 2, 15, 3e6}, {0, 3, 10, 3e6}}
	for spread, want := range map[bool]float64{false: 9e-3, true: 4e-3} {
		n := New(m, routing.NewTieredTree(m, tiers), Spec{HostCables: true, Spread: spread})
		if ends, _ := play(n, transfers); !near(ends[0].Seconds(), want, 1e-9) {
			t.Errorf("spread %v: ends at %v, want %g s", spread, ends[0], want)
		}
		if up := n.Loads().Links.Bytes[:3]; spread && [3]units.Bytes(up) != [3]units.Bytes{4e6, 4e6, 4e6} {
			t.Errorf("the links up carry %v", up)
		}
	}
}

func TestCongestionCostsThroughputWhileItLasts(t *testing.T) {
	// Four flows take 1.2 times as long as their bytes would. The last is then alone, and has the whole link again.
	ends, _ := play(torus(Spec{CongestionLoss: 0.1}, []int{4}), []transfer{{0, 0, 1, 1e6}, {0, 0, 1, 1e6}, {0, 0, 1, 1e6}, {0, 0, 1, 2e6}})
	if !near(ends[0].Seconds(), 4.8e-3, 1e-9) || !near(ends[3].Seconds(), 5.8e-3, 1e-9) {
		t.Errorf("the flows end at %v", ends)
	}
}
