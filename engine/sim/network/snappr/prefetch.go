package snappr

import (
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network/packet"
)

// Run implements network.Network.
func (n *Network) Run() (events int) {
	q := n.Queue
	if !n.prefetches {
		return q.Run(&n.Handlers)
	}
	for batch := q.Batch(); len(batch) > 0; batch = q.Batch() {
		n.prefetch(batch)
		q.RunPicked(batch, event.All(batch), &n.Handlers)
		events += len(batch)
	}
	return events
}

// prefetch brings into the cache what a batch of events will need. A packet meets its route, two lanes and a port, one cache miss
// after another. Short loops over many packets let the processor wait for dozens at once. Go has no prefetch, so the loops sum what they read.
func (n *Network) prefetch(batch []event.Event) {
	var lanes [event.BatchSize]struct{ in, out *lane }
	count, sum := 0, int32(0)
	for i := range batch {
		e, l := &batch[i], &lanes[count%len(lanes)]
		switch kind := e.Channel.Kind(); {
		case packet.IsPacket(kind), kind == inside && e.Ref > 0:
			l.in, l.out = n.Cells[e.Ref-1], n.Cells[e.Ref]
			count++
		case kind == inside:
			sum += n.waiters.Items[n.ports[^e.Ref].ready.first].ref
		case kind == packet.LinkCredit, kind == packet.InjectionCredit, kind == packet.EjectionCredit:
			l.in, l.out = &n.Lanes[e.Ref], &n.Lanes[e.Ref]
			count++
		}
	}
	for _, l := range lanes[:count] {
		sum += l.in.id + l.in.notes[0].size + l.out.id + l.out.notes[0].size
	}
	for _, l := range lanes[:count] {
		sum += int32(l.out.port.role) + l.out.port.index
	}
	n.prefetched = sum
}
