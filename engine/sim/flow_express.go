package sim

import (
	"github.com/toruscope/toruscope/engine/sim/network/flow"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// This is the flow model's express path, which exists for the reasons that express.go gives and is held to the general code in the same way.
// It serves messages that wait for their receives and cost no processor time, as all do by default.

// flowAllowsExpress says whether this run may take it.
func (s *sim) flowAllowsExpress() bool { return s.watch == nil && !s.watcher && !s.fluid.charges }

// landExpress is land.
func (s *sim) landExpress(a *flow.Arrival) {
	i := messageID(a.ID)
	m := &s.messages.Items[i]
	if m.mode != pulled || m.send|m.recv != 0 || m.src == m.dst {
		s.land(a)
		return
	}
	sender, receiver := &s.ranks[m.src], &s.ranks[m.dst]
	if sender.open.Sends--; sender.idle && !sender.waits() {
		s.rouseExpress(sender)
	}
	if !receiver.idle {
		receiver.inbox.push(s.messages.Items, i)
		return
	}
	receiver.catchUp(s.now)
	receiver.open.Recvs--
	s.received++
	s.discard(&s.messages.Items[i])
	if !receiver.waits() {
		s.rouseExpress(receiver)
	}
}

// rouseExpress is rouse, for an idle rank whose wait is over.
func (s *sim) rouseExpress(r *rank) {
	r.catchUp(s.now)
	r.idle = false
	for step := &s.step; !r.working && !r.ending && r.inbox.first == 0; {
		step.Reset()
		if more := s.Program.Next(r.id, nil, step); !more || step.Early || s.costs.charges(&step.Work) {
			s.beginStep(r, more)
			s.postAndResume(r, step.Ops)
			return
		}
		r.allowed, r.spare = step.Open, step.Spare
		for k := range step.Ops {
			if op := &step.Ops[k]; op.Kind == program.Send {
				s.flowSendExpress(r, op)
			} else if r.mayPostFirst(op) {
				r.postFirst(op)
			} else {
				s.receive(r, op)
			}
			if r.asleep { // the run has failed
				return
			}
		}
		if r.idle = r.waits() && r.inbox.first == 0; r.idle {
			return
		}
	}
	s.resume(r)
}

// flowSendExpress is send.
func (s *sim) flowSendExpress(r *rank, op *program.Op) {
	if op.Protocol == program.Launch || s.fluid.isEager(op.Bytes) || op.Bytes > s.costs.largest || s.crowded() {
		s.send(r, op)
		return
	}
	m, peer := s.newMessage(r, op, s.NodeOf[op.Peer]), &s.ranks[op.Peer]
	m.mode, m.leg = pulled, Data
	s.sent.Count(op.Bytes)
	r.open.Sends++
	if !peer.takeFirst(m) && !s.matchMessage(peer, m) {
		m.leg = Header
		return
	}
	s.startFlow(r, m.id)
}
