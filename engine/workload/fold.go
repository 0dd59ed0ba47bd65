package workload

import (
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// buildFolded places ranks, and shapes algorithms, for the torus that jobs see. It then moves each rank to its node in m.
func buildFolded(cfg *config.Config, m *topology.Machine) (*Workload, error) {
	torus, each := m.Fold.Torus, m.Nodes()/m.Switches()
	cabling := topology.GridCabling{Redundant: slices.Repeat([]int{1}, len(torus.Shape)), Concentration: each}
	w, err := Build(cfg, topology.NewGrid(topology.Torus, torus, cabling))
	if err != nil {
		return nil, err
	}
	w.NodeOf = slices.Clone(w.NodeOf) // the plans keep the torus's numbers
	for r, n := range w.NodeOf {
		w.NodeOf[r] = topology.Node(int(m.Fold.Switches[int(n)/each])*each + int(n)%each)
	}
	return w, nil
}
