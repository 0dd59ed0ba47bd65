package fabric

import (
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/routing/table"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// The routings that follow the rules of OpenSM's engines of the same names.
const (
	Torus2QoS = "torus-2QoS"
	DFSSSP    = "dfsssp"
	FTree     = "ftree"
)

// openSMRoutings returns those of them that suit the shape of m.
func openSMRoutings(m *topology.Machine) []string {
	names := []string{DFSSSP}
	if table.IsTorus(m) {
		names = append(names, Torus2QoS)
	}
	if table.CheckFatTree(m) == nil {
		names = append(names, FTree)
	}
	return names
}

func (b *builder) openSMRouter(name string) (r routing.Router, err error) {
	advice := "use dfsssp or lash, which route any cabling"
	switch name {
	case Torus2QoS:
		r, err = table.Torus2QoS(b.Machine)
	case FTree:
		r, err = table.FatTree(b.Machine)
	default:
		r, err = table.DFSSSP(b.Machine)
		advice = "use lash, which needs fewer lanes, or updn"
	}
	if err != nil {
		return nil, diag.KeyErrorf(RouterKey, "%s cannot route this %s: %v", name, b.Machine.Describe(), err).Advise("%s", advice)
	}
	return r, nil
}
