package sim

import (
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// The express path is what protocol.go, rank.go and step.go come to in the commonest case: short and eager messages
// between nodes that are not enrolled, each meeting its rank's first receive, with no observer and no posting delay.
//
// It exists for wasm, where each "if" that is skipped costs an indirect jump and a guard that returns costs
// nothing. So each function checks all that it relies on, hands anything else to the general code untouched,
// and then runs straight. An observer turns it off, which is how the tests hold the two to the same ticks.

// allowsExpress says whether the ranks of this run may take the express path.
func (s *sim) allowsExpress() bool {
	return s.watch == nil && s.fluid == nil && !s.watcher && controlSize < s.negligible
}

// arriveExpress is arrive.
func (s *sim) arriveExpress(i messageID) {
	m := &s.messages.Items[i]
	if !m.express {
		s.arrive(i)
		return
	}
	if m.leg == Get {
		s.answer(m)
		return
	}
	r := &s.ranks[m.dst]
	if !r.express || !r.idle || m.enrolled {
		s.deliver(i)
		return
	}
	if m.leg == Header { // which completes nothing, so the rank stays idle
		r.catchUp(s.now)
		m.leg = Get
		s.postOnLogP(i, r.node, r.node^m.apart, controlSize, r.clock, s.originOf(r))
		return
	}

	if !r.expects(m) || r.first.id != 0 {
		s.deliver(i)
		return
	}
	r.catchUp(s.now)
	r.idle, r.first.posted = false, false
	r.open.Recvs--
	s.received++
	s.discard(m)
	if size := m.bytes &^ (wordSize - 1); size > cachedSize || uint64(r.clock-s.now) >= r.lead {
		s.copy(r, size)
	} else {
		r.clock, r.ahead, r.wakeBy = r.clock+s.costs.cachedCopy(size), -1, event.Local
	}
	s.resumeExpress(r)
}

// resumeExpress is resume, for a rank with nothing in its inbox and nothing left to post.
func (s *sim) resumeExpress(r *rank) {
	if r.asleep {
		return
	}
	if r.waits() || r.working || r.ending {
		s.resume(r)
		return
	}
	step := &s.step
	step.Reset()
	more := s.Program.Next(r.id, nil, step)
	r.allowed, r.spare = step.Open, step.Spare
	if !more || step.Any || step.Early || s.costs.charges(&step.Work) {
		s.beginStep(r, more)
		s.postAndResume(r, step.Ops)
		return
	}
	// Most steps are a send and then a receive.
	ops := step.Ops
	if len(ops) != 2 || ops[0].Kind != program.Send || !s.sendExpress(r, &ops[0]) {
		s.postAndResume(r, ops)
		return
	}
	if ops[1].Kind != program.Recv || !r.mayPostFirst(&ops[1]) {
		s.postAndResume(r, ops[1:])
		return
	}
	r.postFirst(&ops[1])
	if !r.waits() {
		s.resume(r)
		return
	}
	r.idle = true
}

func (s *sim) postAndResume(r *rank, ops []program.Op) {
	s.postStep(r, ops)
	s.resume(r)
}

// sendExpress is send, if it returns true. The rank stays awake.
func (s *sim) sendExpress(r *rank, op *program.Op) bool {
	to, size := s.NodeOf[op.Peer], op.Bytes
	if op.Protocol != program.MPI || op.ID != 0 || size > r.mpi.MaxEager || size > s.costs.largest || to == r.node || s.crowded() {
		return false
	}
	mode, leg := short, Data
	if size > r.mpi.MaxShort {
		mode, leg, size = eager, Header, controlSize
	} else {
		if size > cachedSize || uint64(r.clock-s.now) >= r.lead {
			return false
		}
		r.clock, r.ahead, r.wakeBy = r.clock+s.costs.cachedCopy(size), -1, event.Local
	}
	m := s.newMessage(r, op, to)
	s.turns++
	m.mode, m.leg, m.express, m.order = mode, leg, true, s.turns
	passed := r.clock + s.logp.Carry(size)
	if s.enrolling || passed < r.passed { // else these two do no more than is done here
		s.takeTurn(m, size)
		s.keepTurn(r, size)
	}
	r.passed = passed
	s.sent.Count(op.Bytes)
	s.postOnLogP(m.id, r.node, to, size, r.clock, s.originOf(r))
	return true
}
