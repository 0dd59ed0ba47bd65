package routing

import (
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// NameCycle describes a credit loop, in which each hop waits for the next and the last for the first:
// "a → b → c → a, on lane 0".
func NameCycle(m *topology.Machine, cycle []Hop) string {
	if len(cycle) == 0 {
		return ""
	}
	switches := []string{m.SwitchName(m.From(cycle[0].Link))}
	var lanes []string
	oneLane := true
	for _, h := range cycle {
		switches = append(switches, m.SwitchName(m.Meant(h.Link)))
		lanes = append(lanes, fmt.Sprint(h.Lane))
		oneLane = oneLane && h.Lane == cycle[0].Lane
	}
	if oneLane {
		return strings.Join(switches, " → ") + ", on lane " + lanes[0]
	}
	return strings.Join(switches, " → ") + ", on lanes " + strings.Join(lanes, ", ")
}
