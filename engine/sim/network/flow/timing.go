package flow

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/units"
)

// settle brings a flow's progress up to now, charges the time that it lost to its bottleneck, and frees it of that.
func (n *Network) settle(i int32, f *flow) {
	since, elapsed := f.since, float64(n.now-f.since)
	f.left -= float64(elapsed * f.rate)
	f.since = n.now
	if n.meter != nil {
		n.measureUpTo(i, since, f.left)
	}
	if f.bottleneck == none {
		return
	}
	lost := float64(elapsed * (1 - f.rate/f.ceiling))
	n.lost[f.bottleneck] += lost
	n.resources[f.bottleneck].holding--
	if n.meter != nil {
		n.measureLoss(i, f, since, lost)
	}
}

// duration returns the time that bytes take at a rate, to the nearest tick.
func duration(bytes, rate float64) units.Time {
	if ticks := bytes/rate + 0.5; ticks < float64(tooLate) {
		return units.Time(ticks)
	}
	return tooLate
}

// retime changes the rate of a flow. If it now ends later, its event stays where it is, and is moved when it comes up.
func (n *Network) retime(i int32, f *flow, rate float64, bottleneck int32) {
	n.settle(i, f)
	if bottleneck != none {
		n.resources[bottleneck].holding++
	}
	n.retimed++
	f.rate, f.bottleneck = rate, bottleneck
	f.due = min(n.now+max(duration(f.left, rate), 0), tooLate)
	if f.due >= f.queued {
		return
	}
	f.queued = f.due
	if n.budget < 0 {
		f.queued = early(n.now, f.due)
	}
	n.events.push(int64(f.queued), i)
}

// early returns a round time some way before due. In dense traffic a flow speeds up a little
// at every solve: an event put there need not move each time, and ties with many others.
func early(now, due units.Time) units.Time {
	grain := units.Time(1) << bits.Len64(uint64(due-now)) >> 3
	return due&^max(grain-1, 0) - grain
}

// sweep drops the events that flows have left behind, once they are most of the queue.
func (n *Network) sweep() {
	if n.events.size < 4*len(n.flows.Items)+1024 {
		return
	}
	n.events.empty()
	for i := range n.flows.Items {
		if at := n.flows.Items[i].queued; i > 0 && at != event.Never {
			n.events.push(int64(at), int32(i))
		}
	}
}
