package sim

import "github.com/toruscope/toruscope/engine/workload/program"

// A message takes some thirty calls from post to completion, and with small messages those are most of a run.
// The functions here do in one call what the general code comes to in the commonest cases, and pass any other on untouched.
// An observer turns them off, which is how the tests hold the two ways to the same ticks.

// send has a short cut for a short or an eager message whose first leg bypasses the switches.
func (h *handshake) send(r *rank, m *message, how program.Protocol) {
	size := m.bytes
	m.mode, m.leg = short, Data
	if size > r.mpi.MaxShort {
		m.mode, m.leg, size = eager, Header, controlSize
	}
	if !h.fast || how != program.MPI || m.bytes > r.mpi.MaxEager || size >= h.negligible || m.local || r.paysToPost || r.tracked || h.numbersAll {
		h.sendAny(r, m, how)
		return
	}
	h.sent.Count(m.bytes)
	h.turns++
	m.order = h.turns
	r.CompleteSend()
	if m.mode == short {
		if h.copy(r, size); r.asleep {
			r.outgoing = m.id
			return
		}
	}
	h.keepTurn(r, size)
	t := h.transfer(m.id, r.node, m.dstNode, size, r.clock)
	r.place(t)
	h.net.Bypass(t)
}

// arrive has short cuts for such a message at an idle rank: its header, and its data if the receive is waiting.
func (h *handshake) arrive(m *message) {
	if m.leg == Get {
		h.answer(m)
		return
	}
	if !h.fast || m.mode != short && m.mode != eager || m.numbered || m.local {
		h.deliver(&h.ranks[m.target()], m)
		return
	}
	switch r := &h.ranks[m.dst]; {
	case !r.idle || r.early || r.paysToPost || r.tracked:
		h.deliver(r, m)
	case m.leg == Header: // which completes nothing, so the rank stays idle
		r.catchUp(h.now)
		m.leg = Get
		t := h.transfer(m.id, r.node, m.srcNode, controlSize, r.clock)
		r.place(t)
		h.net.Bypass(t)
	case r.takeFirst(m):
		r.catchUp(h.now)
		r.idle = false
		h.copy(r, m.bytes)
		h.received++
		r.Complete(program.Recv, m.recv)
		h.discard(m)
		h.resume(r)
	default:
		h.deliver(r, m)
	}
}

// send has a short cut for a message that waits for its receive and costs no processor time, as large ones do in SimGrid.
func (s *single) send(r *rank, m *message, how program.Protocol) {
	if !s.fast || how == program.Launch || s.isEager(m.bytes) || m.bytes < s.detachedBelow {
		s.sendAny(r, m, how)
		return
	}
	s.sent.Count(m.bytes)
	m.mode, m.leg, m.landed = pulled, Header, false
	if receiver := &s.ranks[m.dst]; receiver.takeFirst(m) || s.matchMessage(receiver, m) {
		m.leg = Data
		s.start(r, m)
	}
}

// arrive has a short cut for such a message.
func (s *single) arrive(m *message) {
	sender, receiver, i := &s.ranks[m.src], &s.ranks[m.dst], m.id
	if !s.fast || m.mode != pulled || sender == receiver || sender.tracked || receiver.tracked {
		s.arriveAny(m)
		return
	}
	if sender.CompleteSend(); sender.idle && !sender.waits() {
		sender.catchUp(s.now)
		sender.idle = false
		s.resume(sender)
	}
	if !receiver.idle {
		receiver.inbox.push(s.messages.Items, i)
		return
	}
	m = &s.messages.Items[i] // the sender may have moved the records
	receiver.catchUp(s.now)
	s.received++
	receiver.Complete(program.Recv, m.recv)
	s.discard(m)
	if !receiver.waits() {
		receiver.idle = false
		s.resume(receiver)
	}
}
