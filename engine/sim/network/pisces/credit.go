package pisces

import (
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/units"
)

// side tells a lane's two buffers apart.
type side int

const (
	linkSide side = iota
	crossbarSide
	sides
)

// counter is the credit for one buffer.
//
// The plain way is an event for each credit that comes back. But credit changes nothing while no packet waits for it.
// So it is added to free as soon as its time is known, and that time is logged as a refund. Say that 4096 bytes are due
// back at 900 ns: a packet that asks at 800 ns finds the refund, and subtracts it. Once a packet has to wait, the refunds
// that are not due become events, and so does all credit until the wait is over. So a counter has refunds or waiters, never both.
type counter struct {
	free    int32  // with the refunds that are not yet due
	last    serial // the latest refund; they are in the order of their times
	waiters int32  // the last of a ring of waiters or, at a NIC, of transfers; or 0
}

// waiter is a packet that lacks credit.
type waiter struct {
	event.Payload
	since units.Time
	next  int32
}

// add counts a refund, on one of its sides.
func (c *counter) add(side side, e *refund) {
	c.free += e.size
	e.previous[side], c.last = c.last, e.serial
}

// available returns a counter's credit without the refunds that come at due or later.
func (n *Network) available(c *counter, side side, due units.Time) int32 {
	free := c.free
	for s := c.last; ; {
		e := n.refundAt(s)
		if e.serial != s || e.at[side] < due {
			return free
		}
		free, s = free-e.size, e.previous[side]
	}
}

// creditBack returns the link credit that has come back to a lane before the given time.
func (n *Network) creditBack(l *lane, before units.Time) int32 {
	return n.available(&l.credit[linkSide], linkSide, before-l.latency)
}

// wait puts a packet last among a counter's waiters. Credit that is not back before the given time will come as events.
func (n *Network) wait(l *lane, side side, before, since units.Time, p event.Payload) {
	i := n.waiters.Take()
	c, w := &l.credit[side], &n.waiters.Items[i]
	previous := c.waiters
	w.Payload, w.since, w.next, c.waiters = p, since, i, i
	if previous == 0 {
		n.startWait(l, side, before)
		return
	}
	last := &n.waiters.Items[previous]
	w.next, last.next = last.next, i
}

// startWait follows a counter's first waiter.
func (n *Network) startWait(l *lane, side side, before units.Time) {
	c := &l.credit[side]
	last := c.last
	c.last, l.room = 0, 0
	if side == linkSide {
		before -= l.latency
	}
	n.refundsToEvents(l, side, last, before)
}

// refundsToEvents makes events of refund s and those before it, oldest first, as far as they come at due or later.
func (n *Network) refundsToEvents(l *lane, side side, s serial, due units.Time) {
	e := n.refundAt(s)
	if e.serial != s || e.at[side] < due {
		return
	}
	l.credit[side].free -= e.size
	n.refundsToEvents(l, side, e.previous[side], due)
	if side == linkSide {
		n.returnToPort(l, e)
	} else {
		key := event.Key{At: e.at[side], Born: bornOnArrival(e.at[linkSide]), Channel: inSwitch(l.site), Seq: s}
		n.Queue.Add(key, l.site, event.Payload{Ref: ^l.id, Size: e.size})
	}
}

// These give event.Key.Born for the crossbar's credit, which the plain way creates when its packet gets link credit.
// Within one instant, a packet that was waiting for that gets it before one that has just crossed. The lowest bit says which it was.
func bornOnArrival(t units.Time) units.Time { return 2*t + 1 }
func bornOnRelease(t units.Time) units.Time { return 2 * t }

func inSwitch(site event.Site) event.Channel { return event.InSwitch(int32(site)).For(pastCrossbar) }

// returnToPort makes an event of the link credit of refund e, unless a NIC can spend it ahead.
func (n *Network) returnToPort(l *lane, e *refund) {
	key, p := event.Key{At: e.at[linkSide] + l.latency, Channel: l.channel, Seq: e.serial}, event.Payload{Ref: l.id, Size: e.size}
	if l.crossbar == nil {
		n.returnToNIC(l, key.At, e)
		return
	}
	if !n.Queue.HasRoom(key.At) {
		n.Queue.Add(key, l.site, p)
		return
	}
	n.Queue.Place(key, l.site, p)
}

// mayRelease says whether a counter has waiters, and credit for the smallest packet.
func (n *Network) mayRelease(c *counter) bool { return c.waiters != 0 && c.free >= n.smallestPacket }

// release takes from a counter that may release the first waiter that its credit covers, or returns nil. It is good until the next wait.
func (n *Network) release(c *counter) *waiter {
	waiters, previous := n.waiters.Items, c.waiters
	for {
		before := &waiters[previous]
		i, last := before.next, c.waiters
		if w := &waiters[i]; w.Size <= c.free {
			if i == last {
				last = previous
			}
			if i == previous {
				last = 0
			}
			before.next, c.waiters = w.next, last
			n.waiters.Put(i)
			return w
		}
		if previous = i; i == last {
			return nil
		}
	}
}
