package sim

import (
	"slices"

	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// single is the protocol in which a message is one transfer, with no header or acknowledgement.
// An eager message (direct) leaves at once; any other (pulled) when it has met its receive.
// Either has the leg Header until then, and Data after.
//
// A send is matched at its receiver in the instant that it is posted. So no rank runs ahead, and all events
// run in the order of time, as wildcards need.
type single struct {
	*sim
	prices
	lastPeer []program.Rank // by rank; nil unless a change of peer has a cost
}

// noPeer is the last peer of a rank that has had none.
const noPeer = program.AnySource - 1

func newSingle(s *sim) *single {
	p := &single{sim: s, prices: newPrices(s.Config, s.Machine, s.model)}
	if p.PeerOverhead != 0 {
		p.lastPeer = slices.Repeat([]program.Rank{noPeer}, len(s.NodeOf))
	}
	s.paysToReceive = p.charges
	return p
}

// send offers a message once its overheads are paid.
func (s *single) send(r *rank, m *message, how program.Protocol) {
	i := m.id
	m.mode, m.leg, m.landed = pulled, Header, false
	if how == program.Launch {
		m.mode = launch
	} else if s.sent.Count(m.bytes); s.isEager(m.bytes) {
		m.mode = direct
	}
	if s.watch != nil {
		s.watch.posted(r, i)
	}
	if s.charges && m.mode != launch {
		s.payForPeer(r, m.dst)
		s.spend(r, s.SendOverhead, sendOverheadKey)
		s.payForCopy(r, m)
		if s.rest(r) {
			r.outgoing = i
			return
		}
	}
	s.dispatch(r, m)
}

// dispatch matches a message, and starts it if it can start.
func (s *single) dispatch(r *rank, m *message) {
	r.outgoing = 0
	if s.matchMessage(&s.ranks[m.dst], m) {
		m.leg = Data
	}
	if m.mode != pulled {
		s.complete(r, program.Send, m.send)
	} else if m.leg != Data {
		return
	}
	s.start(r, m)
}

func (s *single) receive(r *rank, op *program.Op, i messageID) {
	if i != 0 {
		m := &s.messages.Items[i]
		m.leg = Data
		if m.mode == pulled {
			s.start(r, m)
		} else if m.landed {
			r.inbox.push(s.messages.Items, i)
		}
	}
	if s.charges {
		s.payForPeer(r, op.Peer)
		s.rest(r)
	}
}

// start hands a message to the network. r is the rank that set it off: for a late receive, the receiver.
func (s *single) start(r *rank, m *message) {
	i, from, to, size, at := m.id, m.srcNode, m.dstNode, m.bytes+s.Envelope, s.now
	if s.watch != nil {
		t := &s.watch.transfers[i]
		t.Leg, t.Sender, t.From, t.To, t.Bytes, t.Start = Data, r.id, from, to, size, s.now
		s.watch.depart(t, nil)
	}
	switch {
	case from == to && s.usesMemory:
		s.intoMemory(m, size)
		return
	case from == to:
		s.inNodes.Count(size)
	case s.waits:
		at += s.wait(m.bytes)
	}
	s.net.Send(s.transfer(i, from, to, size, at))
}

func (s *single) arrive(m *message) {
	i := m.id
	m.landed = true
	if m.leg != Data {
		return
	}
	receiver := &s.ranks[m.dst]
	if m.mode == pulled {
		sender := &s.ranks[m.src]
		s.complete(sender, program.Send, m.send)
		if sender != receiver && !sender.waits() {
			s.wake(sender, i)
		}
	}
	s.deliver(receiver, &s.messages.Items[i]) // the sender may have moved the records
}

// handle completes the receive of a message that has landed.
func (s *single) handle(r *rank, m *message) {
	if s.charges && m.mode != launch {
		s.spend(r, s.ReceiveOverhead, receiveOverheadKey)
		s.payForCopy(r, m)
		s.rest(r)
	}
	s.completeReceive(r, m)
	s.discard(m)
}

func (s *single) payForPeer(r *rank, peer program.Rank) {
	if last := s.lastPeer; last != nil {
		if last[r.id] != peer && last[r.id] != noPeer {
			s.spend(r, s.PeerOverhead, peerOverheadKey)
		}
		last[r.id] = peer
	}
}

func (s *single) payForCopy(r *rank, m *message) {
	if m.mode == direct {
		s.spend(r, s.copyTime(m.bytes), eagerBandwidthKey)
	}
}

// spend moves a rank's clock on. One call of rest then sleeps off all that it has spent.
func (s *single) spend(r *rank, d units.Time, cause network.Cause) {
	end := min(r.clock+d, units.MaxTime+1)
	if s.watch != nil {
		s.watch.busy(r, r.clock, end, cause)
	}
	r.clock = end
}

// rest reports whether the rank had anything to sleep off.
func (s *single) rest(r *rank) bool {
	if r.clock > s.now {
		r.wakeBy = event.Wake
		s.pause(r)
	}
	return r.asleep
}

func (s *single) split(parts *network.Split, t *Transfer) network.Name {
	switch {
	case t.From != t.To:
		parts.Give(rendezvousKey, s.handshake(t.Message.Bytes))
		parts.Give(curveKey, s.unexplained(t.Message.Bytes))
	case s.usesMemory:
		s.memory.split(parts, t.Bytes, 0)
		return network.InNode
	}
	return s.watch.splitOnNetwork(t, network.Arrived)
}
