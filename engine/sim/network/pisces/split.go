package pisces

import (
	"encoding/binary"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/arbiter"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// splitter gives the causes of a message's time. What the message would take with the network to itself
// is owed to keys, and the rest to contention.
type splitter struct {
	n     *Network
	alone map[string]solo // by size and the cables of the route
	key   []byte
	hops  []routing.Hop

	// Where switches steer the packets: the hops so far of each, by its Ref, and by transfer ID those of the packet that is whole last.
	trails, routes [][]routing.Hop
}

func newSplitter(n *Network) *splitter { return &splitter{n: n, alone: map[string]solo{}} }

// entry returns place i of a list that grows on demand.
func entry(list *[][]routing.Hop, i int32) *[]routing.Hop {
	if missing := int(i) + 1 - len(*list); missing > 0 {
		*list = pool.Extend(*list, missing)
	}
	return &(*list)[i]
}

func (sp *splitter) steered(packet int32, hop routing.Hop) {
	trail := entry(&sp.trails, packet)
	*trail = append(*trail, hop)
}

// ejected ends a packet's trail. latest says that no other packet of its transfer has been whole later.
func (sp *splitter) ejected(packet, transfer int32, latest bool) {
	trail := entry(&sp.trails, packet)
	if latest {
		route := entry(&sp.routes, transfer)
		*route, *trail = *trail, *route
	}
	*trail = (*trail)[:0]
}

// solo is how long a lone message takes to leave its NIC, and to arrive.
type solo struct{ sent, arrived units.Time }

// Split implements network.Network.
func (n *Network) Split(s *network.Split, t *network.Transfer, stage network.Stage) network.Name {
	if stage == network.Bypassed {
		return n.Wire.Split(s, t)
	}
	if sp := n.splitter; n.steering != nil && stage == network.Arrived {
		sp.hops = append(sp.hops[:0], sp.routes[t.ID]...)
	} else {
		sp.hops = n.router.Append(sp.hops[:0], t.Flow)
	}
	n.splitter.split(s, t.Flow.From, t.Flow.To, max(t.Bytes, 1), stage == network.Left)
	return network.Pisces
}

// stage is something that a packet passes at a rate.
type stage struct {
	key     network.Cause
	perByte units.Time
}

// split splits the time until a message arrives along sp.hops or, if sent is true, until it has left its NIC.
func (sp *splitter) split(s *network.Split, from, to topology.NIC, size units.Bytes, sent bool) {
	n := sp.n
	alone := sp.solo(from, to, size)
	nic := &n.ports[n.firstInjection+int32(from)*n.nicPorts]
	slowest := stage{"node.nic.injection.bandwidth", nic.PerByte}
	if sent {
		s.Give(slowest.key, units.Time(size)*slowest.perByte)
		s.Give("node.nic.injection.credits", alone.sent-units.Time(size)*slowest.perByte)
		return
	}

	packet := min(size, units.Bytes(n.mtu))
	stored := nic.Holds(packet)
	pass := func(key network.Cause, r *arbiter.Pace) {
		stored += r.Holds(packet)
		if r.PerByte > slowest.perByte {
			slowest = stage{key, r.PerByte}
		}
	}
	for _, h := range append(sp.hops, routing.Hop{Link: topology.Link(n.firstEjection + int32(to)*n.nicPorts)}) {
		out := &n.ports[h.Link]
		pass("switch.xbar.bandwidth", &n.crossbarAt(out.site).Pace)
		if n.realistic && int32(h.Link) >= n.firstEjection {
			pass("node.nic.ejection.bandwidth", &out.Pace)
		} else {
			pass("switch.link.bandwidth", &out.Pace)
		}
	}

	var onLinks units.Time
	for _, h := range sp.hops {
		onLinks += n.lanes[n.laneOf(h)].latency
	}
	left := alone.arrived
	give := func(key network.Cause, t units.Time) {
		t = min(t, left)
		s.Give(key, t)
		left -= t
	}
	give("node.nic.injection.latency", n.config.Node.NIC.Injection.Latency)
	give("switch.link.latency", onLinks)
	give("node.nic.ejection.latency", n.config.Node.NIC.EjectionLatency)
	give(slowest.key, units.Time(size)*slowest.perByte)
	give(n.storingKey(), stored)
	give(n.creditKey(size, slowest.key), left)
}

// storingKey returns the key that makes packets wait for their tails.
func (n *Network) storingKey() network.Cause {
	switch config.StoreAndForward {
	case n.config.Switch.Arbitrator:
		return "switch.arbitrator"
	case n.config.Switch.Crossbar.Arbitrator:
		return "switch.xbar.arbitrator"
	}
	return "node.nic.injection.arbitrator"
}

// creditKey returns the credits that allow the fewest bytes per round trip, or otherwise if the message fits in all.
func (n *Network) creditKey(size units.Bytes, otherwise network.Cause) network.Cause {
	nic, lane := n.config.Node.NIC.Injection.Credits, n.config.LaneCredits(1, n.router.Lanes())
	switch {
	case size <= min(nic, lane):
		return otherwise
	case float64(nic)*float64(n.config.Switch.Link.Latency) <= float64(lane)*float64(n.config.Node.NIC.Injection.Latency):
		return "node.nic.injection.credits"
	}
	return "switch.link.credits"
}

// solo times a message alone, on a line of switches cabled like its route.
func (sp *splitter) solo(from, to topology.NIC, size units.Bytes) solo {
	m := sp.n.machine
	sp.key = binary.AppendVarint(sp.key[:0], int64(size))
	sp.key = binary.AppendUvarint(binary.AppendUvarint(sp.key, uint64(m.Attachment(from).Class)), uint64(m.Attachment(to).Class))
	for _, h := range sp.hops {
		sp.key = binary.AppendUvarint(sp.key, uint64(m.Class[h.Link]))
	}
	t, known := sp.alone[string(sp.key)]
	if !known {
		t = sp.runAlone(m.Attachment(from).Host, m.Attachment(to).Host, size)
		sp.alone[string(sp.key)] = t
	}
	return t
}

func (sp *splitter) runAlone(from, to topology.Host, size units.Bytes) solo {
	whole, c := sp.n.machine, sp.n.config
	from.Switch, to.Switch = 0, topology.Switch(len(sp.hops))
	m := &topology.Machine{Name: whole.Name, Cables: whole.Cables, Hosts: []topology.Host{from, to}}
	if whole.HasNICCables() {
		m.Name = topology.File
	}
	for i, h := range sp.hops {
		m.First, m.To, m.Class = append(m.First, topology.Link(i)), append(m.To, topology.Switch(i+1)), append(m.Class, whole.Class[h.Link])
	}
	m.First = append(m.First, topology.Link(len(sp.hops)), topology.Link(len(sp.hops)))

	const arrived, sent = 1, 2
	var t solo
	setup := network.Setup{Config: c, Machine: m, Router: line{sp.n.router.Router, len(sp.hops)}}
	setup.Handlers[event.Arrival] = func(e *event.Event) {
		if e.Ref == sent {
			t.sent = e.At
		} else {
			t.arrived = e.At
		}
	}
	n, _ := New(setup) // the config has made one network already
	n.Send(&network.Transfer{ID: arrived, Left: sent, To: 1, Flow: routing.Flow{To: 1}, Bytes: size, During: event.InNode(0)})
	for n.Queue.Next() <= units.MaxTime {
		n.Run()
	}
	return t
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
