package sim

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// size returns the bytes of the message's present leg.
func (m *message) size() units.Bytes {
	size := m.bytes
	if m.leg != Data {
		size = controlSize
	}
	return size
}

// target returns the rank for which the present leg is bound.
func (m *message) target() program.Rank {
	return m.dst ^ (m.dst^m.src)&((program.Rank(Header)-program.Rank(m.leg))>>31) // the source for later legs, with no branch
}

// dispatch hands a rank's outgoing message to the NIC, or takes the rank a step closer to doing so.
func (s *sim) dispatch(r *rank, m *message) {
	toSelf := m.src == m.dst && m.leg != Get
	if r.paysToPost && !r.paid && !toSelf && m.mode != launch && s.payForPosting(r, m.leg) {
		return
	}
	// Only LogP, which has no state, can take a message from the future.
	small := m.apart != 0 && (m.size() <= s.negligible || m.mode == launch)
	if r.ahead != 0 && !small {
		s.pause(r)
		return
	}
	r.outgoing = 0
	if s.watch != nil {
		s.watch.dispatched(r, m.id)
	}
	switch {
	case small:
		if m.awaitsTurn() {
			s.keepTurn(r, m.size())
		}
		s.overLogP(m, r.node, r.clock, s.originOf(r))
	case m.apart != 0:
		s.overSwitches(m, r.node)
	case toSelf:
		s.toSelf(m.id)
	default:
		r.lead = 0 // its memory now has a second user: the message
		s.intoMemory(m, r.node)
	}
}

// originOf returns the channel of the event in which r would be acting now, had it not run ahead.
func (s *sim) originOf(r *rank) event.Channel {
	origin := s.channel.Place()
	return origin ^ (origin^event.InNode(int32(r.node)))&event.Channel(r.ahead)
}

// emit makes m the rank's outgoing message, and sends it at once if nothing else is due first.
func (s *sim) emit(r *rank, m *message) {
	r.outgoing, r.paid = m.id, false
	if r.asleep || s.watch != nil {
		return
	}
	s.dispatch(r, m)
}

// payForPosting charges r for handing over a leg, and says whether that took time.
func (s *sim) payForPosting(r *rank, leg Leg) bool {
	delay, key := r.mpi.PostHeaderDelay, "post_header_delay"
	if leg == Get {
		delay, key = r.mpi.PostRDMADelay, "post_rdma_delay"
	}
	r.paid = true
	if delay == 0 {
		return false
	}
	if s.watch != nil {
		s.watch.busy(r, r.clock, r.clock+delay, s.watch.mpiKey(r, key))
	}
	s.sleepUntil(r, r.clock+delay, event.Wake)
	return true
}

// releases says whether the present leg is data whose sender is waiting for it to leave the NIC.
func (m *message) releases() bool { return m.watched && m.leg == Data }

// release returns a record by which the sender of message i will learn that its data has left.
func (s *sim) release(i messageID) messageID {
	j := s.messages.Take()
	s.messages.Items[j] = s.messages.Items[i]
	s.messages.Items[j].id, s.messages.Items[j].leg = j, Release
	if s.watch != nil {
		s.watch.forked(j, i)
	}
	return j
}

func (s *sim) arriveLocally(at units.Time, node topology.Node, i messageID) {
	s.schedule(at, event.Local, node, i)
}

// overLogP sends a message of negligible size, for which the NIC adds nothing.
// origin places the sending among the events of its instant.
func (s *sim) overLogP(m *message, from topology.Node, at units.Time, origin event.Channel) {
	s.postOnLogP(m.id, from, from^m.apart, m.size(), at, origin)
	if m.releases() && m.bytes <= s.negligible {
		s.arriveLocally(at, from, s.release(m.id))
	}
}

func (s *sim) postOnLogP(i messageID, from, to topology.Node, size units.Bytes, at units.Time, origin event.Channel) {
	s.onLogP.Count(size)
	route, q := s.logp.Recent(from, to), s.queue
	if !route.Leads(to) {
		s.logp.Learn(route, from, to, size)
	}
	key := q.Key(at+s.logp.Cross(route, size), at, event.OnLogP(int32(to)))
	if !q.HasRoom(key.At) {
		q.Add(key, event.Site(to), event.SentFrom(origin, i))
		return
	}
	q.Place(key, event.Site(to), event.SentFrom(origin, i))
}

// overSwitches sends a message now, through the NIC and the switches that the config names.
func (s *sim) overSwitches(m *message, from topology.Node) {
	to, size, sent := from^m.apart, m.size(), messageID(0)
	if m.releases() {
		sent = s.release(m.id) // m may be a stale copy from here on, which is as good to read
	}
	if s.pisces != nil {
		s.onOwn.Count(size)
		s.pisces.Send(s.now, s.channel, from, to, size, m.id, sent)
		return
	}
	enters, done := s.nics.Send(from, s.now, size)
	origin := s.channel.Place()
	if enters > s.now {
		origin = event.OnLogP(int32(from))
	}
	s.overLogP(m, from, enters, origin)
	if sent != 0 {
		s.arriveLocally(done, from, sent)
	}
}

// arriveAtNIC takes a message off LogP into a LogP NIC, where it may have to wait.
func (s *sim) arriveAtNIC(i messageID) {
	m := &s.messages.Items[i]
	if m.size() < s.negligible {
		s.arriveExpress(i)
		return
	}
	node := s.NodeOf[m.target()]
	if at, queued := s.nics.Receive(node, s.now, m.size()); queued {
		s.schedule(at, event.NIC, node, i)
	} else {
		s.arriveExpress(i)
	}
}

// arrive is deliver, and tells the observers.
func (s *sim) arrive(i messageID) {
	if s.watch != nil {
		s.watch.arrived(i, s.now)
	}
	s.deliver(i)
}

// answer sends the data that a get asks for. The NIC does so without its rank.
func (s *sim) answer(m *message) {
	m.leg = Data
	if s.watch != nil {
		s.watch.answered(m.id)
	}
	from := s.NodeOf[m.src]
	if m.bytes <= s.negligible {
		s.overLogP(m, from, s.now, s.channel.Place())
		return
	}
	s.overSwitches(m, from)
}

// toSelf delivers what a rank sends to itself, which never reaches the NIC.
func (s *sim) toSelf(i messageID) {
	m := &s.messages.Items[i]
	s.inNodes.Count(m.size())
	// The rank is running, so these only fill its inbox.
	if m.releases() {
		s.arrive(s.release(i))
	}
	s.arrive(i)
}

// intoMemory starts a leg between ranks of one node. A get needs no request there.
func (s *sim) intoMemory(m *message, node topology.Node) {
	if m.leg == Get {
		m.leg = Data
	}
	s.inNodes.Count(m.size())
	if m.size() <= cachedSize {
		s.leaveMemory(m.id)
		return
	}
	m.inMemory = true
	s.access(node, m.size(), 0, m.id)
}

func (s *sim) leaveMemory(i messageID) {
	m := &s.messages.Items[i]
	m.inMemory = false
	node := s.NodeOf[m.dst]
	if m.releases() {
		s.arriveLocally(s.now, node, s.release(i))
	}
	s.arriveLocally(s.now, node, i)
}
