package lft

import (
	"math"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
)

// Named holds SST/macro's routing tables, which go by the names of switches and nodes.
// A route is a port, or the name of a port channel: several ports that packets take in turn.
//
//	{"switches": {"sw0": {"routes": {"node0": 6, "node1": "Po0"}}}}
type Named struct {
	Switches map[string]struct{ Routes map[string]any }
}

// ParseNamed reads SST/macro's routing tables.
func ParseNamed(name, text string) (*Named, error) {
	tables := &Named{}
	if err := input.DecodeJSON(name, text, tables); err != nil {
		return nil, err
	}
	if len(tables.Switches) == 0 {
		return nil, diag.Errorf(diag.Position{File: name}, `the routing tables have no "switches"`)
	}
	return tables, nil
}

// Ports returns those by which a switch with the given port channels sends to a node, or nil if its table names none.
func (t *Named) Ports(switchName, nodeName string, channels map[string][]int) []int {
	switch route := t.Switches[switchName].Routes[nodeName].(type) {
	case float64:
		if route == math.Trunc(route) {
			return []int{int(route)}
		}
	case string:
		return channels[route]
	}
	return nil
}
