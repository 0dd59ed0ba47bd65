package pisces

import (
	"github.com/toruscope/toruscope/engine/event"
	"github.com/toruscope/toruscope/engine/units"
)

// cacheSize is the Footprint past which it pays to warm.
const cacheSize = 4 * units.MiB

// warm brings into the cache what a batch of events will need.
//
// On a large machine a packet meets half a dozen cache misses, one after another. Short loops over many
// packets let the processor wait for dozens at once. Go has no prefetch, so the loops sum what they read.
func (n *Network) warm(batch []event.Event) {
	var lanes [event.BatchSize]struct{ in, out *lane }
	count, sum := 0, int32(0)
	for i := range batch {
		e, l := &batch[i], &lanes[count%len(lanes)]
		switch kind := e.Channel.Kind(); {
		case kind.IsPacket(), kind == event.Crossbar && e.Ref > 0:
			l.in, l.out = n.cells[e.Ref-1], n.cells[e.Ref]
		case kind == event.LinkCredit, kind == event.EjectionCredit, kind == event.Crossbar:
			l.out = &n.lanes[max(e.Ref, ^e.Ref)]
			l.in = l.out
		default:
			continue
		}
		sum += n.crossbars[int32(e.Site)-n.nodes].Touch()
		count++
	}
	for _, l := range lanes[:count] {
		sum += l.in.room + l.out.room
	}
	waiters := n.waiters.Items
	for _, l := range lanes[:count] {
		last := max(l.out.credit[crossbarSide].waiters, l.out.credit[linkSide].waiters)
		if last < int32(len(waiters)) { // not so at a NIC, where a sprayed packet's cell points until it is steered
			sum += l.out.port.pending + waiters[waiters[last].next].Size
		}
	}
	n.warmth = sum
}
