package table

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// MaxImported is the limit on the entries of imported tables, and on the pairs of nodes with a service level.
const MaxImported = 1 << 27

// Source answers for forwarding tables that were made elsewhere.
type Source struct {
	// Link returns the link by which a switch sends to a node that is not its own. It may have failed since.
	Link func(at topology.Switch, to topology.Node) (topology.Link, error)
	// Lane returns the lane between two nodes. If it is nil, all traffic shares one.
	Lane func(from, to topology.Node) (routing.Lane, error)
}

// Import returns the routing that the tables give between the nodes of m. Routes that cross a part
// which the config failed take a detour. It fails if a route ends nowhere or goes round in a circle.
func Import(m *topology.Machine, src Source) (routing.Router, error) {
	t, err := newImported(m, src)
	if err != nil {
		return nil, err
	}
	return importedRouter{routing.NewDetour(m, t, t.broken), src.Lane != nil}, nil
}

func newImported(m *topology.Machine, src Source) (*imported, error) {
	rows := m.Switches()
	if src.Lane != nil {
		rows = max(rows, m.Nodes())
	}
	if entries := rows * m.Nodes(); entries > MaxImported {
		return nil, fmt.Errorf("the tables would have %d entries, over the limit of %d", entries, MaxImported)
	}
	t := &imported{m: m, port: make([]uint16, m.Switches()*m.Nodes()), lanes: 1}
	for to := range topology.Node(m.Nodes()) {
		if err := t.read(src, to); err != nil {
			return nil, err
		}
	}
	if src.Lane != nil {
		if err := t.readLanes(src); err != nil {
			return nil, err
		}
	}
	return t, nil
}

type importedRouter struct {
	*routing.Detour
	levels bool
}

// PerSource tells a deadlock check that the nodes of one switch may use different lanes.
func (r importedRouter) PerSource() bool { return r.levels }

type imported struct {
	m      *topology.Machine
	port   []uint16 // by destination node and then switch, for the switches that traffic passes
	lane   []uint8  // by destination node and then source node
	lanes  int
	climb  routing.Lane // the lanes by which a packet moves up at each switch
	broken bool
}

// read follows the routes to one node from every switch that has nodes.
func (t *imported) read(src Source, to topology.Node) error {
	m := t.m
	ports := row(t.port, int(to), m.Switches())
	walkOf := make([]int32, m.Switches()) // from 1: the walk that first passed each switch
	for i, start := range m.Edge() {
		walk := int32(i + 1)
		for at := start; at != m.Hosts[to].Switch; {
			if walkOf[at] == walk {
				return fmt.Errorf("the route from %s to %s goes round in a circle through %s", m.SwitchName(start), m.NodeName(to), m.SwitchName(at))
			} else if walkOf[at] != 0 {
				break
			}
			l, err := src.Link(at, to)
			if err != nil {
				return err
			}
			walkOf[at], ports[at] = walk, uint16(l-m.First[at])
			at, t.broken = m.Meant(l), t.broken || m.To[l] == topology.NoSwitch
		}
	}
	return nil
}

func (t *imported) readLanes(src Source) error {
	nodes := t.m.Nodes()
	t.lane = make([]uint8, nodes*nodes)
	for i := range t.lane {
		from, to := topology.Node(i%nodes), topology.Node(i/nodes)
		if t.m.Hosts[from].Switch == t.m.Hosts[to].Switch {
			continue
		}
		lane, err := src.Lane(from, to)
		if err != nil {
			return err
		}
		t.lane[i], t.lanes = uint8(lane), max(t.lanes, int(lane)+1)
	}
	return nil
}

// Name implements routing.Course.
func (*imported) Name() string { return "tables" }

// Lanes implements routing.Course.
func (t *imported) Lanes() int { return t.lanes }

// Follow implements routing.Course. A detour may rejoin the tables only where one of their own routes begins.
func (t *imported) Follow(hops []routing.Hop, trip routing.Trip) ([]routing.Hop, bool) {
	m, from, lane := t.m, trip.Src, routing.Lane(0)
	if m.Hosts[from].Switch != trip.From {
		var end topology.Node
		from, end = m.NodesOf(trip.From)
		if from == end {
			return hops, false
		}
	}
	if t.lane != nil {
		lane = routing.Lane(row(t.lane, int(trip.Dst), m.Nodes())[from])
	}
	start, ports := len(hops), row(t.port, int(trip.Dst), m.Switches())
	for at := trip.From; at != trip.To; {
		l := m.First[at] + topology.Link(ports[at])
		lane += t.climb
		hops, at = append(hops, routing.Hop{Link: l, Lane: lane}), m.Meant(l)
	}
	return hops, routing.Works(m, hops[start:])
}
