package sim

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// size returns the bytes of the message's present leg.
func (m *message) size() units.Bytes {
	if m.leg == Data {
		return m.bytes
	}
	return controlSize
}

// target returns the rank for which the present leg is bound.
func (m *message) target() program.Rank {
	if m.leg == Data || m.leg == Header {
		return m.dst
	}
	return m.src
}

// ends returns the nodes between which the present leg travels.
func (m *message) ends() (from, to topology.Node) {
	if m.leg == Data || m.leg == Header {
		return m.srcNode, m.dstNode
	}
	return m.dstNode, m.srcNode
}

// emit makes m the rank's outgoing message, and sends it at once if nothing else is due first.
func (h *handshake) emit(r *rank, m *message) {
	r.outgoing, r.paid = m.id, false
	if !r.asleep && h.watch == nil {
		h.dispatch(r, m)
	}
}

func (h *handshake) dispatch(r *rank, m *message) {
	toSelf := m.src == m.dst && m.leg != Get
	if r.paysToPost && !r.paid && !toSelf && m.mode != launch && h.payForPosting(r, m.leg) {
		return
	}
	from, to := m.ends()
	size := m.size()
	bypasses := !m.local && (size <= h.negligible || m.mode == launch)
	if r.ahead && !bypasses { // what it would share with others must wait for its time
		h.pause(r)
		return
	}
	r.outgoing = 0
	if h.watch != nil {
		h.watch.dispatched(r, m.id)
	}
	switch {
	case bypasses:
		if m.awaitsTurn() {
			h.keepTurn(r, size)
		}
		t := h.transfer(m.id, from, to, size, r.clock)
		r.place(t)
		h.net.Bypass(t)
		if m.releases() {
			h.arriveLocally(r.clock, from, h.release(m.id))
		}
	case !m.local:
		h.throughNIC(m, h.transfer(m.id, from, to, size, h.now))
	case toSelf:
		h.toSelf(m)
	default:
		r.lead = 0        // its memory now has a second user: the message
		if m.leg == Get { // which needs no request inside a node
			m.leg = Data
		}
		h.intoMemory(m, m.size())
	}
}

// place orders a transfer that r sends among those of its instant, as if r had not run ahead.
func (r *rank) place(t *network.Transfer) {
	if r.ahead {
		t.During = event.InNode(int32(r.node))
	}
}

// payForPosting charges r for handing over a leg, and says whether that took time.
func (h *handshake) payForPosting(r *rank, leg Leg) bool {
	delay, key := r.mpi.PostHeaderDelay, "post_header_delay"
	if leg == Get {
		delay, key = r.mpi.PostRDMADelay, "post_rdma_delay"
	}
	r.paid = true
	if delay == 0 {
		return false
	}
	var cause network.Cause
	if h.watch != nil {
		cause = h.watch.mpiKey(r, key)
	}
	if h.noise != nil {
		h.sleepUntil(r, h.occupy(r, delay, 0, cause), event.Wake)
	} else {
		h.sleepUntil(r, h.book(r, network.Part{Cause: cause, Time: delay}), event.Wake)
	}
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

// throughNIC sends a leg that is not negligible.
func (h *handshake) throughNIC(m *message, t *network.Transfer) {
	if m.releases() {
		t.Left = h.release(m.id)
	}
	h.net.Send(t)
}

// answer sends the data that a get asks for. The NIC does so without its rank.
func (h *handshake) answer(m *message) {
	m.leg = Data
	if h.watch != nil {
		h.watch.replies(m.id, m.id, Data, m.bytes)
	}
	t := h.transfer(m.id, m.srcNode, m.dstNode, m.bytes, h.now)
	if m.bytes > h.negligible {
		h.throughNIC(m, t)
		return
	}
	h.net.Bypass(t)
	if m.releases() {
		h.arriveLocally(h.now, t.From, h.release(m.id))
	}
}

// toSelf delivers what a rank sends to itself, which never reaches the NIC. The rank is running, so that only fills its inbox.
func (h *handshake) toSelf(m *message) {
	i := m.id
	h.inNodes.Count(m.size())
	if m.releases() {
		h.sim.arrive(h.release(i))
	}
	h.sim.arrive(i)
}
