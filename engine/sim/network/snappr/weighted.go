package snappr

import (
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/units"
)

// weighted is the state of a port under weighted round robin. A lane takes part while its first packet has credit.
// Of those that do, the highest priority goes first, and then the earliest deadline.
type weighted struct {
	lanes   []lane
	shares  []share    // by lane
	perByte units.Time // of one cable

	contending laneHeap
	capped     laneHeap // lanes with a maximum that have to wait until their deadlines, unless no other can send
}

// share is one lane's claim on its link.
type share struct {
	config.Share
	// slack is the time for each byte by which the lane may fall behind its minimum, or must stay behind for its maximum.
	slack    units.Time
	deadline units.Time
	stalled  bool // its first packet lacks credit
}

// newWeighted returns the state of a port whose link is width cables that each take perByte for a byte.
func newWeighted(lanes []lane, shares []share, perByte units.Time, width int) *weighted {
	w := &weighted{lanes: lanes, shares: slices.Clone(shares), perByte: perByte}
	w.contending, w.capped = laneHeap{shares: w.shares, byPriority: true}, laneHeap{shares: w.shares}
	for i := range w.shares {
		s := &w.shares[i]
		// The two are equal but for rounding, which is SST/macro's.
		switch s.Type {
		case config.Minimum:
			s.slack = units.Time((1-s.Weight)/s.Weight*float64(perByte)) / units.Time(width)
		case config.Maximum:
			s.slack = units.Time(float64(perByte)*float64(1/s.Weight-1)) / units.Time(width)
		}
	}
	return w
}

func (w *weighted) isReady() bool { return len(w.contending.lanes)+len(w.capped.lanes) > 0 }

func (w *weighted) indexOf(l *lane) int32 { return l.id - w.lanes[0].id }

// takeCredit takes the credit for a lane's first packet, or marks the lane as stalled.
func (w *weighted) takeCredit(i int32, size int32) bool {
	l, s := &w.lanes[i], &w.shares[i]
	if s.stalled = l.credit() < units.Bytes(size); !s.stalled {
		l.spent += units.Bytes(size)
	}
	return !s.stalled
}

// enter has a lane take part whose deadline is set.
func (w *weighted) enter(i int32) {
	if w.shares[i].Type == config.Maximum {
		w.capped.push(i)
	} else {
		w.contending.push(i)
	}
}

// offerWeighted puts a packet last in its lane.
func (n *Network) offerWeighted(l *lane, h head, now units.Time) {
	w, wasEmpty := l.port.weighted, l.held.first == 0
	n.push(&l.held, h)
	i := w.indexOf(l)
	if !wasEmpty || !w.takeCredit(i, h.size) {
		return
	}
	switch s := &w.shares[i]; {
	case s.Type == config.Minimum:
		s.deadline = now + units.Time(h.size)*s.slack
	case s.Type == config.NoShare:
		s.deadline = event.Never
	case s.deadline > now:
		w.capped.push(i)
		return
	default:
		s.deadline = now
	}
	w.contending.push(i)
}

// resumeWeighted follows credit that has come back to a lane.
func (n *Network) resumeWeighted(l *lane) {
	w := l.port.weighted
	if i := w.indexOf(l); w.shares[i].stalled && w.takeCredit(i, n.front(&l.held).size) {
		w.enter(i)
	}
}

// popWeighted returns the packet whose turn it is.
func (n *Network) popWeighted(w *weighted, now units.Time) head {
	for len(w.capped.lanes) > 0 && w.shares[w.capped.lanes[0]].deadline <= now {
		w.contending.push(w.capped.pop())
	}
	from := &w.contending
	if len(from.lanes) == 0 {
		from = &w.capped
	}
	i := from.pop()
	l, s := &w.lanes[i], &w.shares[i]
	h := n.pop(&l.held)
	if size := units.Time(h.size); s.Type == config.Maximum { // the time by which this packet is late shortens the pause after it
		s.deadline = now + size*w.perByte + max(size*s.slack-max(now-s.deadline, 0), 0)
	}
	if l.held.first == 0 {
		return h
	}
	next := n.front(&l.held).size
	hasCredit := w.takeCredit(i, next)
	if s.Type == config.Minimum {
		s.deadline = now + units.Time(next)*s.slack
	} else if s.Type == config.NoShare && hasCredit {
		s.deadline = now
	}
	if hasCredit {
		w.enter(i)
	}
	return h
}
