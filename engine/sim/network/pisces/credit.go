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
// While nobody waits for it, credit on its way back is counted at once, and a dated note says how much is
// not there yet. Once a packet has to wait, the notes become events, and so does all credit until the
// wait is over. So a counter has notes or waiters, never both.
type counter struct {
	free    int32 // with all that notes promise
	last    stamp // the latest note; they are in the order of their times
	waiters int32 // the last of a ring of waiters or, at a NIC, of transfers; or 0
}

// waiter is a packet that lacks credit.
type waiter struct {
	event.Payload
	since units.Time
	next  int32
}

// promise counts the credit of note e, on one of its sides.
func (c *counter) promise(side side, e *note) {
	c.free += e.size
	e.previous[side], c.last = c.last, e.stamp
}

// available returns a counter's credit without that of the notes dated due or later.
func (n *Network) available(c *counter, side side, due units.Time) int32 {
	free := c.free
	for s := c.last; ; {
		e := n.place(s)
		if e.stamp != s || e.at[side] < due {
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
	n.dropNotes(l, side, last, before)
}

// dropNotes makes events of note s and those before it, oldest first, as far as they are dated due or later.
func (n *Network) dropNotes(l *lane, side side, s stamp, due units.Time) {
	e := n.place(s)
	if e.stamp != s || e.at[side] < due {
		return
	}
	l.credit[side].free -= e.size
	n.dropNotes(l, side, e.previous[side], due)
	if side == linkSide {
		n.returnToPort(l, e)
	} else {
		key := event.Key{At: e.at[side], Born: bornOnArrival(e.at[linkSide]), Channel: inSwitch(l.site), Seq: s}
		n.Queue.Add(key, l.site, event.Payload{Ref: ^l.id, Size: e.size})
	}
}

// The crossbar's credit is born as its packet gets link credit. One that has waited for that
// goes before any that the crossbar brings in the same instant, which the lowest bit says.
func bornOnArrival(t units.Time) units.Time { return 2*t + 1 }
func bornOnRelease(t units.Time) units.Time { return 2 * t }

func inSwitch(site event.Site) event.Channel { return event.InSwitch(int32(site)).For(pastCrossbar) }

// returnToPort makes an event of the link credit of note e, unless a NIC can spend it ahead.
func (n *Network) returnToPort(l *lane, e *note) {
	key, p := event.Key{At: e.at[linkSide] + l.latency, Channel: l.channel, Seq: e.stamp}, event.Payload{Ref: l.id, Size: e.size}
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
