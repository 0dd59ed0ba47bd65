package sim

import (
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// handshake is SST/macro's protocol. A short message is sent whole. Any other begins with a header,
// which the receiver answers with a get, and the sender's NIC that with the data. Each of those is a leg.
type handshake struct {
	*sim
	ordering
	negligible units.Bytes // a leg of up to this size bypasses the NICs and the switches
	fast       bool        // see fast.go
}

// controlSize is the size of a header, a get and an acknowledgement.
const controlSize units.Bytes = 64

func newHandshake(s *sim) *handshake {
	h := &handshake{sim: s, ordering: newOrdering(s.Config), negligible: s.Config.Node.NIC.NegligibleSize}
	h.numbersAll = !s.clock.KeepsOrder()
	h.fast = s.watch == nil && controlSize < h.negligible
	return h
}

// sendAny is send, for every kind of message.
func (h *handshake) sendAny(r *rank, m *message, how program.Protocol) {
	if how != program.MPI {
		h.sendOutsideMPI(r, m, how)
		return
	}
	h.sent.Count(m.bytes)
	m.mode, m.leg = eager, Header
	if h.watch != nil {
		h.watch.posted(r, m.id)
	}
	switch {
	case m.bytes <= r.mpi.MaxShort:
		m.mode, m.leg = short, Data
		h.takeTurn(m, m.bytes)
		h.copy(r, m.bytes)
		h.completeSend(r, m.send)
	case m.bytes <= r.mpi.MaxEager:
		h.takeTurn(m, controlSize)
		h.completeSend(r, m.send)
	default:
		m.mode, m.watched = rendezvous, !r.mpi.SoftwareAck
		h.takeTurn(m, controlSize)
		h.pin(r, m.bytes)
	}
	h.emit(r, m)
}

// sendOutsideMPI starts a message of the job launcher, or of SST/macro's own collectives.
func (h *handshake) sendOutsideMPI(r *rank, m *message, how program.Protocol) {
	switch {
	case how == program.Launch:
		m.mode, m.leg = launch, Data
	case m.bytes < r.mpi.EagerCutoff:
		m.mode, m.leg = direct, Data
	default:
		m.mode, m.leg = pulled, Header
	}
	if h.watch != nil {
		h.watch.posted(r, m.id)
	}
	if m.watched = m.mode != launch; m.watched {
		h.sent.Count(m.bytes)
	} else {
		h.completeSend(r, m.send)
	}
	h.emit(r, m)
}

func (h *handshake) receive(r *rank, _ *program.Op, matched messageID) {
	if matched != 0 {
		h.matched(r, &h.messages.Items[matched])
	}
}

func (h *handshake) handle(r *rank, m *message) {
	switch {
	case r.early && m.mode.inOrder():
		r.more().putOff.push(h.messages.Items, m.id)
	case m.leg == Ack || m.leg == Release:
		h.completeSend(r, m.send)
		h.discard(m)
	case m.leg == Data && (m.mode == rendezvous || m.mode == pulled): // matched by its header
		h.finish(r, m)
	case m.numbered && !h.admit(r, m):
	case m.leg == Header && m.mode == eager:
		m.leg = Get
		h.emit(r, m)
	case r.takeFirst(m) || h.matchMessage(r, m):
		h.matched(r, m)
	case m.mode == short: // into a buffer of MPI's own, from which the receive copies it again
		h.copy(r, m.bytes)
	}
}

// matched goes on with a message that has met its receive.
func (h *handshake) matched(r *rank, m *message) {
	if m.leg == Header {
		m.leg = Get
		if m.mode == rendezvous {
			h.pin(r, m.bytes)
		}
		h.emit(r, m)
		return
	}
	if m.mode == short || m.mode == eager {
		h.copy(r, m.bytes)
	}
	h.finish(r, m)
}

// finish completes the receive of a message whose data is in place, and acknowledges it if the sender waits for that.
func (h *handshake) finish(r *rank, m *message) {
	h.completeReceive(r, m)
	if m.mode == rendezvous && !m.watched {
		m.leg = Ack
		h.emit(r, m)
	} else {
		h.discard(m)
	}
}

func (h *handshake) split(parts *network.Split, t *Transfer) network.Name {
	switch {
	case h.messages.Items[t.Slot].local:
		h.memory.split(parts, t.Bytes, 0)
		return network.InNode
	case t.Bytes <= h.negligible || t.Message.Launch:
		return h.watch.splitOnNetwork(t, network.Bypassed)
	case t.Leg == Release:
		return h.watch.splitOnNetwork(t, network.Left)
	}
	return h.watch.splitOnNetwork(t, network.Arrived)
}
