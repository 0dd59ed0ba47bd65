package pisces

import (
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/support/pool"
	"github.com/toruscope/toruscope/engine/units"
)

// steered is the state of packets whose way is chosen switch by switch.
type steered struct {
	steering routing.Steering // nil unless the router is a routing.HopRouter
	packets  []routing.Packet // by Ref / stepCells
	assigned []units.Bytes    // by link: the bytes that have been steered onto it
	asked    units.Time       // when the packet that is being steered arrived
}

// stepCells is the length of a steered packet's span: the lane by which it came, and that by which it leaves.
const stepCells = 2

func (n *Network) steerBy(r routing.HopRouter) {
	n.steering, n.stride, n.assigned = r.NewSteering(n), 0, make([]units.Bytes, n.machine.Links())
}

// setStep gives a packet of transfer i its own span, and returns its place in it.
func (n *Network) setStep(t *transfer, i int32, entry *lane) int32 {
	ref := n.takeCells(stepCells).first + 1
	n.cells[ref-1], n.cells[ref], n.tags[ref] = entry, entry, i
	if missing := int(ref/stepCells) + 1 - len(n.packets); missing > 0 {
		n.packets = pool.Extend(n.packets, missing)
	}
	n.packets[ref/stepCells].Start(n.machine, t.flow)
	return ref
}

// steer moves an arriving packet's span on by one step, unless that is done.
func (n *Network) steer(e *event.Event) {
	in := n.cells[e.Ref]
	if in.site == e.Site {
		return
	}
	n.asked = e.At
	var out laneID
	if hop, onward := n.packets[e.Ref/stepCells].Steer(n.steering, topology.Switch(int32(e.Site)-n.nodes)); onward {
		out = n.laneOf(hop)
		n.assigned[hop.Link] += units.Bytes(e.Size)
		if n.splitter != nil {
			n.splitter.steered(e.Ref, hop)
		}
	} else {
		out = n.transferOf(e.Payload).exit
	}
	n.cells[e.Ref-1], n.cells[e.Ref] = in, &n.lanes[out]
}

// steerAll steers the packets of a batch that forward may take.
func (n *Network) steerAll(batch []event.Event) {
	for i := range batch {
		if e := &batch[i]; isLonePacket(e) {
			n.steer(e)
		}
	}
}

// Backlog implements routing.Queues: the packets that have yet to take the link's credit, and the credit that is not back.
func (n *Network) Backlog(link topology.Link) units.Bytes {
	backlog := n.assigned[link] - n.ports[link].bytes
	for lane := range routing.Lane(n.router.Lanes()) {
		backlog += units.Bytes(n.buffers[n.machine.Class[link]]) - n.Room(routing.Hop{Link: link, Lane: lane})
	}
	return backlog
}

// Room implements routing.Queues.
func (n *Network) Room(h routing.Hop) units.Bytes {
	return units.Bytes(n.creditBack(&n.lanes[n.laneOf(h)], n.asked))
}
