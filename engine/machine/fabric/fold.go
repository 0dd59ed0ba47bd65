package fabric

import "github.com/toruscope/toruscope/engine/machine/topology"

func (b *builder) wireFolded(torus *topology.Grid, c topology.GridCabling) error {
	if err := b.checkRegular(4 * len(torus.Shape)); err != nil {
		return err
	}
	b.Machine, b.usual = topology.NewFolded(torus, c), b.dimensionOrder
	b.notef("Ranks see a %s, which is folded into this %s.", torus.Describe(), b.Machine.Describe())
	return b.refuse("a folded torus, which a job gets whole", FailedSwitchesKey)
}
