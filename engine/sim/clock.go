package sim

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// maxLead bounds how far a rank runs ahead, so that one that only sends cannot fill the queue with its future.
const maxLead = uint64(100 * units.Microsecond)

// sleepUntil keeps r busy until the given time. by is the kind of event that marks the end.
func (s *sim) sleepUntil(r *rank, t units.Time, by event.Kind) {
	r.clock, r.ahead, r.wakeBy = t, true, by
	if uint64(t-s.now) >= r.lead { // unsigned, so that a time that has overflowed goes to the queue, which reports it
		s.pause(r)
	}
}

// delay keeps r busy with a part of its step's work, whose time is owed to one cause.
func (s *sim) delay(r *rank, d units.Time, cause network.Cause) {
	if s.noise != nil && !r.rare.work.Sleeps {
		s.sleepUntil(r, s.occupy(r, d, s.noise.Slowdown(int(r.id), d), cause), event.Wake)
		return
	}
	if s.watch != nil {
		s.watch.busy(r, r.clock, r.clock+d, cause)
	}
	s.sleepUntil(r, r.clock+d, event.Wake)
}

// pause stops a rank that is ahead until the simulation reaches its clock. If nothing else at its node comes first, that is at once.
func (s *sim) pause(r *rank) {
	if s.unfinished || !s.runsAhead {
		s.schedule(r.clock, r.wakeBy, r.node, ^int32(r.id))
	} else if s.clock.Await(r.clock, r.wakeBy, event.Site(r.node), ^int32(r.id)) {
		s.now, s.channel, r.ahead = r.clock, event.InNode(int32(r.node)).For(r.wakeBy), false
		return
	}
	r.asleep = true
}

// catchUpWith pauses a rank if it is ahead, and reports whether it is asleep.
func (s *sim) catchUpWith(r *rank) bool {
	if r.clock > s.now {
		r.wakeBy = event.Wake
		s.pause(r)
	}
	return r.asleep
}

// schedule adds an event inside a node.
func (s *sim) schedule(at units.Time, kind event.Kind, node topology.Node, ref int32) {
	s.clock.SetTimer(at, kind, event.Site(node), ref)
}

// arriveLocally has message i arrive at a node without the network.
func (s *sim) arriveLocally(at units.Time, node topology.Node, i messageID) {
	s.schedule(at, event.Local, node, i)
}

// proceed runs an event inside a node. ref is a message, or the complement of a rank to wake.
func (s *sim) proceed(ref int32) {
	switch {
	case ref < 0:
		r := &s.ranks[^ref]
		r.clock, r.asleep, r.ahead = s.now, false, false
		s.resume(r)
	case s.messages.Items[ref].mode == computation:
		s.endComputation(&s.messages.Items[ref])
	case s.messages.Items[ref].inMemory:
		s.leaveMemory(ref)
	default:
		s.arrive(ref)
	}
}

// catchUp brings an idle rank to the present, unless it is ahead of that.
func (r *rank) catchUp(now units.Time) {
	if r.clock < now {
		r.clock, r.ahead = now, false
	}
}
