package topology

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
)

// SwitchPlan is one switch of a machine that is described cable by cable.
type SwitchPlan struct {
	ID, Name string
	Absent   bool // an empty place in a lattice
	Cables   []CablePlan
	Nodes    []NodePlan
}

// CablePlan is one end of a cable between switches. The far switch lists the other end.
type CablePlan struct {
	Port, FarPort int
	To            Switch
	Bandwidth     units.Bandwidth
}

// NodePlan is a node and the cable to it.
type NodePlan struct {
	Name      string
	Bandwidth units.Bandwidth
}

// NoPort is the port number of a link that a lattice lacks.
const NoPort = -1

// NewCustom builds a machine cable by cable. If g is not nil, the switches stand at its points, and
// their first links follow the order of a grid's ports; parallel cables come after those.
func NewCustom(switches []SwitchPlan, g *Grid) *Machine {
	m := &Machine{Name: File, Grid: g, First: []Link{0}, Labels: &Labels{}}
	var lattice *Machine
	if g != nil {
		lattice = NewGrid(File, g, GridCabling{Redundant: make([]int, len(g.Shape))})
	}
	for i, plan := range switches {
		s := Switch(i)
		cables := inPairingOrder(s, plan.Cables)
		if g != nil {
			cables = m.addGridPorts(lattice.To[lattice.First[s]:lattice.First[s+1]], cables)
		}
		for _, c := range cables {
			m.addCable(c)
		}
		m.endSwitch()
		m.label(s, plan)
	}
	if len(m.Cables) == 0 {
		m.Cables = []Cable{{Width: 1}}
	}
	if g == nil {
		m.Layout.Level = m.Distances(leaves(switches)...)
		for s, level := range m.Layout.Level {
			m.Layout.Level[s] = max(level, 0)
		}
	}
	return m
}

// leaves returns the switches with nodes, less those that have fewer than each of their neighbours:
// spare ports of a spine often take a few service nodes.
func leaves(switches []SwitchPlan) []Switch {
	var found []Switch
	for s, plan := range switches {
		noFuller := func(c CablePlan) bool { return len(switches[c.To].Nodes) <= len(plan.Nodes) }
		if len(plan.Nodes) > 0 && (len(plan.Cables) == 0 || slices.ContainsFunc(plan.Cables, noFuller)) {
			found = append(found, Switch(s))
		}
	}
	return found
}

// inPairingOrder sorts cables by the port at their lower switch, within each bundle, so that both ends
// of a bundle list it alike. Bundles keep the order of their first ports.
func inPairingOrder(s Switch, cables []CablePlan) []CablePlan {
	first := func(c CablePlan) int {
		return slices.IndexFunc(cables, func(other CablePlan) bool { return other.To == c.To })
	}
	return stable.SortedFunc(cables, func(a, b CablePlan) int {
		switch {
		case a.To != b.To:
			return cmp.Compare(first(a), first(b))
		case s < a.To:
			return cmp.Compare(a.Port, b.Port)
		}
		return cmp.Compare(a.FarPort, b.FarPort)
	})
}

// addGridPorts adds the first cable to each neighbour in the lattice, or a gap, and returns the other cables.
func (m *Machine) addGridPorts(neighbours []Switch, cables []CablePlan) []CablePlan {
	for _, to := range neighbours {
		if i := slices.IndexFunc(cables, func(c CablePlan) bool { return c.To == to }); i >= 0 {
			m.addCable(cables[i])
			cables = slices.Delete(cables, i, i+1)
			continue
		}
		if to != NoSwitch {
			m.Damage.Links = append(m.Damage.Links, Gap{Link(len(m.To)), to})
		}
		m.addPort(NoSwitch, 0)
		m.Labels.Ports = append(m.Labels.Ports, NoPort)
	}
	return cables
}

func (m *Machine) addCable(c CablePlan) {
	m.addPort(c.To, m.classOf(bundle(c.Bandwidth, 1)))
	m.Labels.Ports = append(m.Labels.Ports, int32(c.Port))
}

// label records what the file says of s, and hangs its nodes on it.
func (m *Machine) label(s Switch, plan SwitchPlan) {
	m.Labels.SwitchIDs = append(m.Labels.SwitchIDs, plan.ID)
	m.Labels.SwitchNames = append(m.Labels.SwitchNames, plan.Name)
	if plan.Absent {
		m.Damage.Switches = append(m.Damage.Switches, s)
	}
	for _, n := range plan.Nodes {
		m.Hosts = append(m.Hosts, Host{Switch: s, Class: m.classOf(bundle(n.Bandwidth, 1))})
		m.Labels.NodeNames = append(m.Labels.NodeNames, n.Name)
	}
}
