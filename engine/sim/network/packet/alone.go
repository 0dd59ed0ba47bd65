package packet

import (
	"encoding/binary"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// explainer finds what a transfer would take with the network to itself.
type explainer struct {
	setup      network.Setup
	newNetwork func(network.Setup) (network.Network, error)

	alone map[string]times // by size, level and the cables of the route
	key   []byte
	hops  []routing.Hop
	split Split

	// Where switches steer the packets: the hops so far of each, by its place, and by transfer ID those of the packet that is whole last.
	trails, routes [][]routing.Hop
}

// times are how long a lone transfer takes to leave its NIC, and to arrive.
type times struct{ left, arrived units.Time }

func newExplainer(s network.Setup, newNetwork func(network.Setup) (network.Network, error)) *explainer {
	return &explainer{setup: s, newNetwork: newNetwork, alone: map[string]times{}}
}

// entry returns place i of a list that grows on demand.
func entry(list *[][]routing.Hop, i int32) *[]routing.Hop {
	if missing := int(i) + 1 - len(*list); missing > 0 {
		*list = pool.Extend(*list, missing)
	}
	return &(*list)[i]
}

func (x *explainer) steered(place int32, hop routing.Hop) {
	trail := entry(&x.trails, place)
	*trail = append(*trail, hop)
}

// landed ends a packet's trail.
func (x *explainer) landed(place, id int32, latest bool) {
	trail := entry(&x.trails, place)
	if latest {
		route := entry(&x.routes, id)
		*route, *trail = *trail, *route
	}
	*trail = (*trail)[:0]
}

// timeAlone returns the times of t along x.hops.
func (x *explainer) timeAlone(t *network.Transfer) times {
	m := x.setup.Machine
	from, to := m.Attachment(t.Flow.From).Host, m.Attachment(t.Flow.To).Host
	x.key = binary.AppendVarint(append(x.key[:0], byte(t.Level)), int64(Size(t)))
	x.key = binary.AppendUvarint(binary.AppendUvarint(x.key, uint64(from.Class)), uint64(to.Class))
	for _, h := range x.hops {
		x.key = binary.AppendUvarint(x.key, uint64(m.Class[h.Link]))
	}
	took, known := x.alone[string(x.key)]
	if !known {
		took = x.runAlone(x.lineBetween(from, to), t)
		x.alone[string(x.key)] = took
	}
	return took
}

// lineBetween returns a line of switches that is cabled like x.hops.
func (x *explainer) lineBetween(from, to topology.Host) *topology.Machine {
	whole, links := x.setup.Machine, topology.Link(len(x.hops))
	from.Switch, to.Switch = 0, topology.Switch(links)
	m := &topology.Machine{Name: whole.Name, Cables: whole.Cables, Hosts: []topology.Host{from, to}}
	if whole.HasNICCables() {
		m.Name = topology.File
	}
	for i, h := range x.hops {
		m.First, m.To, m.Class = append(m.First, topology.Link(i)), append(m.To, topology.Switch(i+1)), append(m.Class, whole.Class[h.Link])
	}
	m.First = append(m.First, links, links)
	return m
}

func (x *explainer) runAlone(m *topology.Machine, t *network.Transfer) (took times) {
	setup := network.Setup{Config: x.setup.Config, Machine: m}
	for _, r := range x.setup.Routers() {
		setup.LevelRouters = append(setup.LevelRouters, line{r, len(x.hops)})
	}
	setup.Router = setup.LevelRouters[0]

	const arrived, left = 1, 2
	note := func(e *event.Event) {
		if e.Ref == left {
			took.left = e.At
		} else {
			took.arrived = e.At
		}
	}
	setup.Handlers[event.Arrival], setup.Handlers[event.Local] = note, note
	n, _ := x.newNetwork(setup) // the config has made one network already
	n.Send(&network.Transfer{ID: arrived, Left: left, To: 1, Flow: routing.Flow{To: 1}, Bytes: t.Bytes, Level: t.Level, During: event.InNode(0)})
	for n.Clock().Next() <= units.MaxTime {
		n.Run()
	}
	return took
}

// line routes from one end of a line of switches to the other, with another router's number of lanes.
type line struct {
	routing.Router
	links int
}

func (l line) Route(hops []routing.Hop, _, _ topology.Node) []routing.Hop {
	for i := range topology.Link(l.links) {
		hops = append(hops, routing.Hop{Link: i})
	}
	return hops
}
