package sculpin

import (
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/packet"
	"github.com/toruscope/toruscope/engine/units"
)

// transfer is a message under way.
type transfer struct {
	toEject units.Bytes
	id      int32
	route   packet.Route
}

// receiver is one port of a NIC, which takes in one packet at a time.
type receiver struct{ free, perByte units.Time }

// Send implements network.Network. A NIC sends its transfers one after another, so all their times are known at once.
func (n *Network) Send(sent *network.Transfer) {
	if sent.At > sent.Now {
		n.Postpone(sent)
		return
	}
	size, i := packet.Size(sent), n.transfers.Take()
	t := &n.transfers.Items[i]
	t.toEject, t.id = size, sent.ID
	l := n.Begin(sent, i, &t.route)
	start := max(sent.At, l.free)
	l.free = start + units.Time(size)*l.perByte
	l.Bytes += size
	l.Queued += float64(start - sent.At)
	if n.Meter != nil {
		n.Meter.Wait(t.id, n.Arc(l.index), sent.At, start)
		n.Meter.Pass(t.id, n.Arc(l.index), size, start, l.free, false)
	}
	n.inject(l, start+l.latency, n.Launch(&t.route, i, l), size)
	if sent.Left != 0 {
		n.Release(l.free, event.Site(sent.From), sent.Left)
	}
}

// inject has the first packet of what is left of a transfer reach the switch. Until then, its Spacing is the bytes that follow it.
func (n *Network) inject(l *lane, at units.Time, place int32, left units.Bytes) {
	size := min(left, units.Bytes(n.MTU))
	n.Queue.Add(n.Queue.Key(at, 0, l.packets), l.to, event.Payload{Spacing: units.Time(left - size), Ref: place, Size: int32(size)})
}

// enter handles a packet that reaches its first switch. Only then is the next one made, so that a long transfer takes no room.
func (n *Network) enter(e *event.Event) {
	first, l := *e, n.Cells[e.Ref-1]
	first.Spacing = units.Time(e.Size) * l.perByte
	if left, place := units.Bytes(e.Spacing), e.Ref; left > 0 {
		if n.Steered {
			i := n.Tags[place]
			place = n.Launch(&n.transfers.Items[i].route, i, l)
		}
		n.inject(l, first.At+first.Spacing, place, left)
	}
	n.arrive(&first)
}

// eject follows a packet whose head reaches a NIC at the given time. Like a switch, the NIC waits if it is faster than the link.
func (n *Network) eject(out *port, head units.Time, p event.Payload) {
	at := head + max(p.Spacing-units.Time(p.Size)*n.receivers[out.index-n.FirstEjection].perByte, 0)
	if n.queues { // then the port has put the packets in order
		n.receive(out, at, p)
		return
	}
	n.Queue.Add(n.Queue.Key(at, head, out.packets.Place().For(atNIC)), out.to, p)
}

func (n *Network) receiveEvent(e *event.Event) { n.receive(n.Cells[e.Ref].port, e.At, e.Payload) }

// receive has a NIC take in a packet from the given port.
func (n *Network) receive(from *port, now units.Time, p event.Payload) {
	r, i := &n.receivers[from.index-n.FirstEjection], n.Tags[p.Ref]
	t, start := &n.transfers.Items[i], max(now, r.free)
	r.free = start + units.Time(p.Size)*r.perByte
	from.Queued += float64(start - now)
	if n.Meter != nil {
		n.Meter.Wait(t.id, n.Arc(from.index), now, start)
	}
	n.Land(p.Ref, t.id, true)
	if t.toEject -= units.Bytes(p.Size); t.toEject > 0 {
		return
	}
	n.Deliver(r.free, now, from.to, t.id)
	n.End(&t.route)
	n.transfers.Put(i)
}
