package sim

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Each function here takes a rank through one action. An action may put the rank to sleep once, and
// may leave it one outgoing message. A rank looks at its wait only after both, so an operation can be
// marked complete before its copy is over.

// send posts a send.
func (s *sim) send(r *rank, op *program.Op) {
	if op.Bytes > s.costs.largest || s.crowded() {
		s.refuse(r, op)
		return
	}
	m := s.newMessage(r, op, s.NodeOf[op.Peer])
	if op.Protocol != program.MPI || s.fluid != nil {
		s.sendOtherwise(r, m, op.Protocol)
		return
	}
	s.sent.Count(op.Bytes)
	m.mode, m.leg = eager, Header
	if s.watch != nil {
		s.watch.posted(r, m.id)
	}
	switch {
	case op.Bytes <= r.mpi.MaxShort:
		m.mode, m.leg = short, Data
		s.takeTurn(m, op.Bytes)
		s.copy(r, op.Bytes)
	case op.Bytes > r.mpi.MaxEager:
		m.mode, m.watched = rendezvous, !r.mpi.SoftwareAck
		r.open.Sends++
		s.takeTurn(m, controlSize)
		s.pin(r, op.Bytes)
		s.emit(r, m)
		return
	default:
		s.takeTurn(m, controlSize)
	}
	m.express = r.express && m.apart != 0
	s.complete(r, m.send)
	s.emit(r, m)
}

// sendOtherwise goes on with a send that is not by MPI's protocols.
func (s *sim) sendOtherwise(r *rank, m *message, protocol program.Protocol) {
	switch {
	case s.fluid != nil:
		s.flowSend(r, m.id, protocol)
		return
	case protocol == program.Launch:
		m.mode, m.leg = launch, Data
	case m.bytes < r.mpi.EagerCutoff:
		m.mode, m.leg = direct, Data
	default:
		m.mode, m.leg = pulled, Header
	}
	if s.watch != nil {
		s.watch.posted(r, m.id)
	}
	if m.watched = m.mode != launch; m.watched {
		s.sent.Count(m.bytes)
		r.open.Sends++
	} else {
		s.complete(r, m.send)
	}
	s.emit(r, m)
}

func (s *sim) newMessage(r *rank, op *program.Op, to topology.Node) *message {
	i := s.messages.Take()
	m := &s.messages.Items[i]
	m.id, m.bytes, m.tag, m.send, m.older = i, op.Bytes, op.Tag, op.ID, 0
	m.src, m.dst, m.apart = r.id, op.Peer, r.node^to
	m.enrolled, m.express, m.watched = false, false, false
	return m
}

func (s *sim) crowded() bool { return len(s.messages.Items) > s.MaxOpen }

func (s *sim) refuse(r *rank, op *program.Op) {
	if op.Kind == program.Send && op.Bytes > s.costs.largest {
		s.fail(r, ErrOverflow)
		return
	}
	s.fail(r, fmt.Errorf("more sends and receives are under way at once than the limit of %d; "+
		"use fewer ranks, larger segments, or an algorithm that posts less at a time", s.MaxOpen))
}

// receive posts a receive. It matches what the rank has handled already, but does not drain the inbox.
func (s *sim) receive(r *rank, op *program.Op) {
	i := messageID(0)
	if r.mayPostFirst(op) {
		r.postFirst(op)
	} else {
		r.open.Recvs++
		i = s.matchReceive(r, op)
	}
	if s.fluid != nil {
		s.flowReceive(r, op.Peer, i)
	} else if i != 0 {
		s.matched(r, &s.messages.Items[i])
	}
}

// handle deals with one arrival.
func (s *sim) handle(r *rank, m *message) {
	switch {
	case s.fluid != nil:
		s.flowHandle(r, m.id)
	case r.early && m.mode.inOrder():
		r.more().putOff.push(s.messages.Items, m.id)
	case m.leg >= Ack:
		r.open.Sends--
		s.complete(r, m.send)
		s.discard(m)
	case m.leg == Data && m.mode >= rendezvous:
		s.completeReceive(r, m)
	case m.enrolled && !s.admit(r, m):
	case m.leg == Header && m.mode == eager:
		m.leg = Get
		s.emit(r, m)
	case r.takeFirst(m) || s.matchMessage(r, m):
		s.matched(r, m)
	case m.mode == short: // into a buffer of MPI's own, from which the receive copies it again
		s.copy(r, m.bytes)
	}
}

// matched goes on with a message that has met its receive.
func (s *sim) matched(r *rank, m *message) {
	if m.leg == Header {
		m.leg = Get
		if m.mode == rendezvous {
			s.pin(r, m.bytes)
		}
		s.emit(r, m)
		return
	}
	if m.mode == short || m.mode == eager {
		s.copy(r, m.bytes)
	}
	s.completeReceive(r, m)
}

func (s *sim) completeReceive(r *rank, m *message) {
	s.received++
	r.open.Recvs--
	s.complete(r, m.recv)
	if s.watch != nil {
		s.watch.receiving(r, m.id)
	}
	if m.mode == rendezvous && !m.watched {
		m.leg = Ack
		s.emit(r, m)
	} else {
		s.discard(m)
	}
}
