package sculpin

import (
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/units"
)

// A packet is the payload of an event. Its Ref is its place in its route, and its Spacing how long after its head its tail comes.

// arrive handles a packet's head that reaches a switch. Its tail cannot leave before it has come,
// so before a faster link SST/macro holds the head for the difference.
// On the realistic machine the head goes on and the tail stays behind, so that a second slow link costs no second delay.
func (n *Network) arrive(e *event.Event) {
	if n.Steered {
		n.asked = e.At
		n.Steer(e.Ref, n.SwitchAt(e.Site))
	}
	if early := e.Spacing - units.Time(e.Size)*n.Cells[e.Ref].perByte; early > 0 && !n.Realistic {
		key := n.Queue.Key(e.At+early, 0, event.InSwitch(int32(e.Site)).For(ready))
		if !n.Queue.WouldBeNext(key) {
			n.Queue.Add(key, e.Site, event.Payload{Ref: e.Ref, Size: e.Size})
			return
		}
		e.At, e.Spacing = key.At, 0
	}
	n.leave(e)
}

// leave puts a packet last in its port's queue, and sends it on from there.
func (n *Network) leave(e *event.Event) {
	out, now, start := n.Cells[e.Ref].port, e.At, e.At
	p := event.Payload{Spacing: units.Time(e.Size) * out.perByte, Ref: e.Ref, Size: e.Size}
	if n.queues {
		start = max(now, out.free)
		out.free = start + p.Spacing
	}
	out.Bytes += units.Bytes(p.Size)
	out.Queued += float64(start - now)
	if n.Meter != nil {
		id, arc := n.transfers.Items[n.Tags[p.Ref]].ID, n.Arc(out.index)
		n.Meter.Wait(id, arc, now, start)
		n.Meter.Pass(id, arc, units.Bytes(p.Size), start, start+p.Spacing, !n.queues)
	}
	p.Spacing = max(p.Spacing, now+e.Spacing-start)
	if out.index >= n.FirstEjection {
		n.eject(out, start+out.latency, p)
		return
	}
	p.Ref += n.Stride
	n.Queue.Add(n.Queue.Key(start+out.latency, 0, out.packets), out.to, p)
}
