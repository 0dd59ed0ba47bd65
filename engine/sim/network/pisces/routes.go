package pisces

import (
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/support/pool"
)

// routes holds the ways of the packets in flight, so that a switch finds a packet's port by one look-up.
//
// A route is a span of cells: the lane up from the NIC, the lanes between switches, and the lane down
// to the NIC. The packets of a message share one, and each holds its place in it.
// A packet that rotors steer has a span of its own, which holds only the present step.
type routes struct {
	router routing.Router
	rotors routing.Rotors // nil unless packets are sprayed
	stride int32          // how far a packet's place moves at each switch

	cells []*lane
	// tags are by cell. That of the lane down to the NIC is the transfer. On either side of it a sprayed packet
	// has its destination's switch and node, which spares each switch on the way two cache misses.
	tags []int32
	free []int32 // by length, a list of unused spans, linked through their first tags
	hops []routing.Hop
	// parked holds, by node, the route of its last message to arrive. Rings and pipelines use it again at once.
	parked []parkedRoute
}

type span struct{ first, length int32 }

type parkedRoute struct {
	span // of no length if there is none
	exit laneID
}

// A route has so many cells besides those between switches, and a sprayed packet so many in all.
const endCells, sprayCells = 2, 3

func newRoutes(r routing.Router, nodes int) routes {
	routes := routes{router: r, stride: 1, cells: make([]*lane, 1, 1024), tags: make([]int32, 1, 1024), parked: make([]parkedRoute, nodes)}
	if s, ok := r.(routing.Sprayer); ok {
		routes.rotors, routes.stride = s.NewRotors(), 0
	}
	return routes
}

func (r *routes) takeCells(length int32) span {
	for int(length) >= len(r.free) {
		r.free = append(r.free, 0)
	}
	first := r.free[length]
	if first != 0 {
		r.free[length] = r.tags[first]
	} else {
		first = int32(len(r.cells))
		r.cells, r.tags = pool.Extend(r.cells, int(length)), pool.Extend(r.tags, int(length))
	}
	return span{first, length}
}

func (r *routes) freeCells(s span) {
	r.tags[s.first], r.free[s.length] = r.free[s.length], s.first
}

func (n *Network) laneOf(h routing.Hop) laneID {
	return int32(h.Link)<<(n.laneShift&31) | int32(h.Lane)
}

// layRoute writes out the route of transfer i, which enters by the given lane.
func (n *Network) layRoute(t *transfer, i int32, entry *lane) {
	if p := &n.parked[t.from]; p.length != 0 && p.exit == t.exit {
		t.route, p.length = p.span, 0
		n.cells[t.route.first] = entry // which may be another port
	} else {
		n.newRoute(t, entry)
	}
	tags := n.tags[t.route.first:][:t.route.length]
	tags[len(tags)-1] = i
	if n.Meter != nil { // which asks at every switch
		for j := range tags {
			tags[j] = i
		}
	}
}

func (n *Network) newRoute(t *transfer, entry *lane) {
	n.hops = n.router.Route(n.hops[:0], t.from, t.to)
	t.route = n.takeCells(int32(len(n.hops)) + endCells)
	cells := n.cells[t.route.first:][:t.route.length]
	cells[0], cells[len(cells)-1] = entry, &n.lanes[t.exit]
	for j, h := range n.hops {
		cells[1+j] = &n.lanes[n.laneOf(h)]
	}
}

// parkRoute keeps the route of a transfer that has ended.
func (r *routes) parkRoute(t *transfer) {
	p := &r.parked[t.from]
	if p.length != 0 {
		r.freeCells(p.span)
	}
	p.span, p.exit = t.route, t.exit
}

// layStep gives a packet of transfer i its own span, and returns its place in it.
func (n *Network) layStep(t *transfer, i int32, entry *lane) int32 {
	first := n.takeCells(sprayCells).first
	tags := n.tags[first:][:sprayCells]
	n.cells[first], n.cells[first+1], tags[0], tags[1], tags[2] = entry, entry, int32(n.machine.Hosts[t.to].Switch), i, int32(t.to)
	return first + 1
}

// steer moves an arriving packet's span on by one step, unless that is done.
func (n *Network) steer(e *event.Event) {
	c, tags := n.cells[e.Ref-1:][:2], n.tags[e.Ref-1:][:sprayCells]
	in := c[1]
	if in.site == e.Site {
		return
	}
	var out laneID
	if at := int32(e.Site) - n.nodes; at == tags[0] {
		out = n.transfers.Items[tags[1]].exit
	} else {
		hop := n.rotors.Next(topology.Switch(at), routing.Lane(in.id&(1<<n.laneShift-1)), topology.Node(tags[2]))
		if out = n.laneOf(hop); n.splitter != nil {
			n.splitter.steered(e.Ref, hop)
		}
	}
	c[0], c[1] = in, &n.lanes[out]
	n.warmth = n.ports[out>>n.laneShift].pending // so that its miss does not wait for the lane's
}

func (n *Network) steerAll(batch []event.Event) {
	for i := range batch {
		if e := &batch[i]; isLonePacket(e) {
			n.steer(e)
		}
	}
}
