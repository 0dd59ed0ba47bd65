package sim

import (
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// single is SimGrid's protocol, in which a message is one transfer, with no header or acknowledgement.
// An eager message (direct) leaves at once; any other (pulled) when it has met its receive.
// A detached message waits like those, but does not hold its sender. Each has the leg Header until then, and Data after.
//
// A send is matched at its receiver in the instant that it is posted. So no rank runs ahead, and all events
// run in the order of time, as wildcards need.
type single struct {
	overheads
	fast          bool // see fast.go
	detachedBelow units.Bytes
}

// smpiDetachedBelow is the default of SimGrid's smpi/send-is-detached-thresh.
const smpiDetachedBelow = 64 * units.KiB

func newSingle(s *sim) *single {
	o := newOverheads(s)
	p := &single{overheads: o, fast: s.watch == nil && !o.charges}
	if s.Config.SharesAsSMPI() {
		p.detachedBelow = smpiDetachedBelow
	}
	return p
}

// sendAny offers a message once its overheads are paid.
func (s *single) sendAny(r *rank, m *message, how program.Protocol) {
	if s.post(r, m, how); m.mode == pulled && m.bytes < s.detachedBelow {
		m.mode = detached
	}
	if s.catchUpWith(r) {
		r.outgoing = m.id
		return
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
		s.completeSend(r, m.send)
	}
	if m.leg == Data || !m.waitsForReceive() {
		s.start(r, m)
	}
}

func (m *message) waitsForReceive() bool { return m.mode == pulled || m.mode == detached }

func (s *single) receive(r *rank, op *program.Op, i messageID) {
	if i != 0 {
		m := &s.messages.Items[i]
		m.leg = Data
		if m.waitsForReceive() {
			s.start(r, m)
		} else if m.landed {
			r.inbox.push(s.messages.Items, i)
		}
	}
	if s.charges {
		s.payForPeer(r, op.Peer)
		s.catchUpWith(r)
	}
}

// start hands a message to the network. r is the rank that set it off: for a late receive, the receiver.
func (s *single) start(r *rank, m *message) {
	i, from, to, size, at := m.id, m.srcNode, m.dstNode, m.bytes+s.Envelope, s.now
	if s.watch != nil {
		s.watch.starts(m, Data, r, size)
	}
	switch {
	case m.local && s.usesMemory:
		s.intoMemory(m, size)
		return
	case m.local:
		s.inNodes.Count(size)
	case s.waits:
		at += s.wait(m.bytes)
	}
	s.net.Send(s.transfer(i, from, to, size, at))
}

func (s *single) arriveAny(m *message) {
	i := m.id
	m.landed = true
	if m.leg != Data {
		return
	}
	receiver := &s.ranks[m.dst]
	if m.mode == pulled {
		sender := &s.ranks[m.src]
		s.completeSend(sender, m.send)
		if sender != receiver && !sender.waits() {
			s.wake(sender, i)
		}
	}
	s.deliver(receiver, &s.messages.Items[i]) // the sender may have moved the records
}

// handle completes the receive of a message that has landed.
func (s *single) handle(r *rank, m *message) {
	s.take(r, m)
	s.catchUpWith(r)
}

func (s *single) split(parts *network.Split, t *Transfer) network.Name {
	switch {
	case !s.messages.Items[t.Slot].local:
		parts.Give(rendezvousKey, s.handshake(t.Message.Bytes))
		parts.Give(curveKey, s.unexplained(t.Message.Bytes))
	case s.usesMemory:
		s.memory.split(parts, t.Bytes, 0)
		return network.InNode
	}
	return s.watch.splitOnNetwork(t, network.Arrived)
}
