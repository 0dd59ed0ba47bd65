package pisces

import (
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/pool"
)

// routes holds the ways of the packets in flight, so that a switch finds a packet's port by one look-up.
//
// A route is a span of cells: the lane up from the NIC, the lanes between switches, and the lane down
// to the NIC. The packets of a message share one, and each holds its place in it.
// A packet that the switches steer has a span of its own, which holds only the present step (steer.go).
type routes struct {
	router routing.Flows
	stride int32 // how far a packet's place moves at each switch

	cells []*lane
	// tags are by cell. That of the lane down to the NIC is the transfer, and so is that of a steered packet's place.
	tags []int32
	free []int32 // by length, a list of unused spans, linked through their first tags
	hops []routing.Hop
	// recent holds, by NIC, the route of its last message to arrive. Rings and pipelines use it again at once.
	recent []recentRoute
}

type span struct{ first, length int32 }

type recentRoute struct {
	span // of no length if there is none
	exit laneID
	key  uint32 // of its flow
}

// endCells is how many cells a route has besides those between switches.
const endCells = 2

func newRoutes(m *topology.Machine, r routing.Router) routes {
	return routes{
		router: routing.NewFlows(m, r), stride: 1,
		cells: make([]*lane, 1, 1024), tags: make([]int32, 1, 1024), recent: make([]recentRoute, m.NICs()),
	}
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

// setRoute writes out the route of transfer i, which enters by the given lane.
func (n *Network) setRoute(t *transfer, i int32, entry *lane) {
	if p := &n.recent[t.flow.From]; p.length != 0 && p.exit == t.exit && p.key == t.flow.Key {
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
	n.hops = n.router.Append(n.hops[:0], t.flow)
	t.route = n.takeCells(int32(len(n.hops)) + endCells)
	cells := n.cells[t.route.first:][:t.route.length]
	cells[0], cells[len(cells)-1] = entry, &n.lanes[t.exit]
	for j, h := range n.hops {
		cells[1+j] = &n.lanes[n.laneOf(h)]
	}
}

// keepRoute keeps the route of a transfer that has ended.
func (r *routes) keepRoute(t *transfer) {
	p := &r.recent[t.flow.From]
	if p.length != 0 {
		r.freeCells(p.span)
	}
	p.span, p.exit, p.key = t.route, t.exit, t.flow.Key
}
