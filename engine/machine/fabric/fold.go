package fabric

import (
	"strings"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

func (b *builder) wireFolded(torus *topology.Grid, c topology.GridCabling) error {
	fold := topology.NewFold(torus)
	switches := product(fold.Mesh.Shape)
	if err := checkSize(geometryKey, switches, switches*float64(c.Concentration), switches*float64(2*len(fold.Mesh.Shape))); err != nil {
		return err
	}
	b.Machine, b.usual = topology.NewFolded(fold, c), b.dimensionOrder
	b.notef("Ranks see the %s. Routes and link names follow Tofu's axes, in the order %s.", torus.Describe(), strings.Join(fold.Axes, ", "))
	return b.refuse("a folded torus, which a job gets whole", FailedSwitchesKey)
}
