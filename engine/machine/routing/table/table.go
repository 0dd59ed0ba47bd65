// Package table computes forwarding tables for any connected machine, as a subnet manager does:
// a switch chooses its port by the destination alone, and a route keeps one lane from end to end.
package table

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// The limits of tables, whose size is the square of the machine's.
const (
	MaxSwitches = 1 << 13
	MaxTurns    = 1 << 24 // pairs of a link into a switch and a link out of it
	MaxLanes    = 64
)

// spareEntries is how many entries may go to giving the nodes of one switch different routes.
const spareEntries = 1 << 25

// Table is a routing by destination. It implements routing.SwitchRouter.
type Table struct {
	targets
	m     *topology.Machine
	name  string
	lanes int
	// By target and then switch:
	port []uint16 // counted from the switch's first link
	lane []uint8  // of the route that starts there; nil if there is one lane
}

// betweenNodes hides that a Table is a routing.SwitchRouter, where it has routes only between nodes.
type betweenNodes struct {
	routing.Router
	routing.Forwarder
}

// targets are the destinations that have routes of their own. Every switch has at least one, and its nodes
// take turns on them.
type targets struct {
	firstTarget []int32 // by switch, and one more
	targetOf    []int32 // by node
	nodesAt     []int32 // by target
}

func newTargets(m *topology.Machine) targets {
	mostEach := spareEntries / max(1, m.Switches()*len(m.Edge()))
	t := targets{targetOf: make([]int32, m.Nodes())}
	for s := range topology.Switch(m.Switches()) {
		base := int32(len(t.nodesAt))
		first, end := m.NodesOf(s)
		count := max(1, min(int(end-first), mostEach))
		t.firstTarget = append(t.firstTarget, base)
		t.nodesAt = append(t.nodesAt, make([]int32, count)...)
		for n := first; n < end; n++ {
			t.targetOf[n] = base + int32(int(n-first)%count)
			t.nodesAt[t.targetOf[n]]++
		}
	}
	t.firstTarget = append(t.firstTarget, int32(len(t.nodesAt)))
	return t
}

func newTable(m *topology.Machine, name string) *Table {
	t := &Table{targets: newTargets(m), m: m, name: name, lanes: 1}
	t.port = make([]uint16, len(t.nodesAt)*m.Switches())
	return t
}

func checkSize(m *topology.Machine) error {
	if m.Switches() > MaxSwitches {
		return fmt.Errorf("the machine has %d switches, over the limit of %d for forwarding tables", m.Switches(), MaxSwitches)
	}
	turns := 0
	for s := range m.Switches() {
		ports := int(m.First[s+1] - m.First[s])
		turns += ports * ports
	}
	if turns > MaxTurns {
		return fmt.Errorf("the machine has %d pairs of ports, over the limit of %d for forwarding tables", turns, MaxTurns)
	}
	return nil
}

// row returns the part of a table that belongs to one destination.
func row[T any](table []T, index, switches int) []T {
	return table[index*switches : (index+1)*switches]
}

// link returns the link by which a switch sends to a target that is not its own.
func (t *Table) link(target int32, s topology.Switch) topology.Link {
	return t.m.First[s] + topology.Link(t.port[int(target)*t.m.Switches()+int(s)])
}

func (t *Table) setLink(target int32, s topology.Switch, l topology.Link) {
	t.port[int(target)*t.m.Switches()+int(s)] = uint16(l - t.m.First[s])
}

// Name implements routing.Router.
func (t *Table) Name() string { return t.name }

// Lanes implements routing.Router.
func (t *Table) Lanes() int { return t.lanes }

// Route implements routing.Router.
func (t *Table) Route(hops []routing.Hop, from, to topology.Node) []routing.Hop {
	return t.walk(hops, t.m.Hosts[from].Switch, t.m.Hosts[to].Switch, t.targetOf[to])
}

// Path implements routing.SwitchRouter.
func (t *Table) Path(hops []routing.Hop, from, to topology.Switch) []routing.Hop {
	return t.walk(hops, from, to, t.firstTarget[to])
}

// Distance implements routing.Router.
func (t *Table) Distance(from, to topology.Node) int {
	var hops [32]routing.Hop
	return len(t.Route(hops[:0], from, to))
}

// Forward implements routing.Forwarder.
func (t *Table) Forward(trip routing.Trip, at topology.Switch) routing.Hop {
	target := t.firstTarget[trip.To]
	if int(trip.Dst) < len(t.targetOf) && t.m.Hosts[trip.Dst].Switch == trip.To {
		target = t.targetOf[trip.Dst]
	}
	first := int(target) * t.m.Switches()
	hop := routing.Hop{Link: t.m.First[at] + topology.Link(t.port[first+int(at)])}
	if t.lane != nil {
		hop.Lane = routing.Lane(t.lane[first+int(trip.From)])
	}
	return hop
}

// Class implements routing.Forwarder.
func (*Table) Class(routing.Trip) int { return 0 }

func (t *Table) walk(hops []routing.Hop, at, to topology.Switch, target int32) []routing.Hop {
	first, far := t.m.First, t.m.To
	ports, lane := row(t.port, int(target), t.m.Switches()), routing.Lane(0)
	if t.lane != nil {
		lane = routing.Lane(t.lane[int(target)*len(ports)+int(at)])
	}
	for at != to {
		l := first[at] + topology.Link(ports[at])
		hops = append(hops, routing.Hop{Link: l, Lane: lane})
		at = far[l]
	}
	return hops
}
