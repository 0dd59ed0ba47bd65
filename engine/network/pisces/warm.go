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
	count, sum, cells := 0, int32(0), n.cells
	for i := range batch {
		e, l := &batch[i], &lanes[count%len(lanes)]
		switch kind := e.Channel.Kind(); {
		case kind.IsPacket(), kind == event.Crossbar && e.Ref > 0:
			l.in, l.out = cells[e.Ref-1], cells[e.Ref]
		case kind == event.LinkCredit, kind == event.EjectionCredit, kind == event.Crossbar:
			l.out = &n.lanes[max(e.Ref, ^e.Ref)]
			l.in = l.out
		default:
			continue
		}
		count++
	}
	for _, l := range lanes[:count] {
		sum += l.in.room + l.out.room
	}
	var waiting [event.BatchSize]int32
	waits := 0
	for _, l := range lanes[:count] {
		if l := l.out; l.crossbar != nil { // a sprayed packet that is yet to be steered may still name its NIC
			last := max(l.credit[crossbarSide].waiters, l.credit[linkSide].waiters)
			waiting[waits%len(waiting)], waits = last, waits+int(min(last, 1))
			sum += l.port.pending + l.crossbar.Touch()
		}
	}
	waiters := n.waiters.Items
	for _, last := range waiting[:waits] {
		sum += cells[waiters[waiters[last].next].Ref-1].room
	}
	n.warmth = sum
}
