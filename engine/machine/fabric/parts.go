package fabric

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/support/words"
)

// checkJoined fails if nodes cannot reach each other. Switches that are cut off without nodes are just left out.
func (b *builder) checkJoined() error {
	m := b.Machine
	if m.Damage.Intact() && b.file == nil && m.Name != topology.Dragonfly && m.Name != topology.Cascade {
		return nil
	}
	var held [][]topology.Switch
	var idle []topology.Switch
	for _, part := range m.Parts() {
		if m.Nodes() == 0 || nodesIn(m, part) > 0 {
			held = append(held, part)
		} else {
			idle = append(idle, part...)
		}
	}
	if len(held) > 1 {
		return b.cutError(held)
	}
	if len(idle) > 0 {
		b.Machine = m.With(topology.Faults{Switches: idle})
		b.notef("Left out, being cut off and without nodes: %s.", nameSome(m, idle))
	}
	return nil
}

func (b *builder) cutError(parts [][]topology.Switch) error {
	const most = 4
	stable.SortFunc(parts, func(x, y []topology.Switch) int { return len(x) - len(y) })
	var names []string
	for _, part := range parts[:min(len(parts), most)] {
		names = append(names, fmt.Sprintf("%s with %s [%s]",
			words.Count(len(part), "switch"), words.Count(nodesIn(b.Machine, part), "node"), nameSome(b.Machine, part)))
	}
	if len(parts) > most {
		names = append(names, "more")
	}
	d := diag.Newf("the machine is cut into %d parts: %s", len(parts), strings.Join(names, ", and "))
	switch t := &b.Config.Topology; {
	case len(t.FailedLinks) > 0:
		d.Key = FailedLinksKey
	case len(t.FailedSwitches) > 0:
		d.Key = FailedSwitchesKey
	case b.file != nil:
		d.Key = FileKey
		return d.Advise("give the cabling of one subnet")
	default:
		d.Key = geometryKey
		return d.Advise("add links between the groups")
	}
	return d.Advise("restore a link between them, or add the smaller part to %s", FailedSwitchesKey)
}

func nodesIn(m *topology.Machine, switches []topology.Switch) int {
	nodes := 0
	for _, s := range switches {
		first, end := m.NodesOf(s)
		nodes += int(end - first)
	}
	return nodes
}

// nameSome names the lowest few of some switches.
func nameSome(m *topology.Machine, switches []topology.Switch) string {
	const most = 4
	var names []string
	for _, s := range slices.Sorted(slices.Values(switches))[:min(len(switches), most)] {
		names = append(names, m.SwitchName(s))
	}
	if len(switches) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
