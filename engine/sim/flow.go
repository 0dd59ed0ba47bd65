package sim

import (
	"context"
	"errors"

	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/sim/network/flow"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// This file is the protocol of the flow model, in which a message is one transfer, with no header or
// acknowledgement. An eager message (direct) leaves at once; any other (pulled) when it has met its receive.
// Either has the leg Header until then, and Data after.
//
// No rank runs ahead here: every delay is an alarm on the network's clock. Matching therefore happens
// in order of time, as wildcards need, and the default model, which has no delays, pays nothing for it.

// fluid is the flow model's part of a run.
type fluid struct {
	*flow.Network
	prices
	lastPeer []program.Rank // by rank; nil unless a change of peer has a cost
	arrival  flow.Arrival   // the one being handled
}

// noPeer is the last peer of a rank that has had none.
const noPeer = program.AnySource - 1

func (s *sim) useFlow() {
	spec := flowSpec(s.Config, s.Machine)
	s.fluid = &fluid{Network: flow.New(s.Machine, s.Router, spec), prices: newPrices(s.Config, spec)}
	for i := range s.ranks {
		s.ranks[i].lead = 0
		if s.fluid.PeerOverhead != 0 {
			s.fluid.lastPeer = append(s.fluid.lastPeer, noPeer)
		}
	}
}

// flowLoop runs the network until it is idle.
func (s *sim) flowLoop(ctx context.Context) error {
	f, express := s.fluid, s.flowAllowsExpress()
	for poll := int64(0); s.err == nil; {
		switch s.now = f.Next(); {
		case s.now == flow.Never:
			return nil
		case s.now > units.MaxTime:
			return ErrOverflow
		case s.Deadline != 0 && s.now > s.Deadline:
			return ErrDeadline
		}
		for _, o := range s.Observers {
			o.Reached(s.now)
		}
		arrivals := f.Advance()
		for i := range arrivals {
			if a := &arrivals[i]; a.ID < 0 {
				s.proceed(int32(a.ID))
			} else if express {
				s.landExpress(a)
			} else {
				s.land(a)
			}
		}
		// A turn with no arrivals may be a long solve.
		s.events += int64(len(arrivals))
		if s.events+f.Work() >= poll {
			poll = s.events + f.Work() + pollEvery
			s.err = errors.Join(s.err, ctx.Err())
			if s.Progress != nil {
				s.Progress(s.received)
			}
		}
	}
	return s.err
}

// flowSend goes on with a send that has its record. The message is offered once its overheads are paid.
func (s *sim) flowSend(r *rank, i messageID, protocol program.Protocol) {
	f, m := s.fluid, &s.messages.Items[i]
	m.mode, m.leg, m.landed = pulled, Header, false
	if protocol == program.Launch {
		m.mode = launch
	} else if s.sent.Count(m.bytes); f.isEager(m.bytes) {
		m.mode = direct
	}
	if s.watch != nil {
		s.watch.posted(r, i)
	}
	r.open.Sends++
	if f.charges && m.mode != launch {
		s.payForPeer(r, m.dst)
		s.spend(r, f.SendOverhead, sendOverheadKey)
		s.payForCopy(r, m)
		if s.rest(r) {
			r.outgoing = i
			return
		}
	}
	s.offer(r, i)
}

// offer matches a message, and starts it if it can start.
func (s *sim) offer(r *rank, i messageID) {
	m := &s.messages.Items[i]
	r.outgoing = 0
	if s.matchMessage(&s.ranks[m.dst], m) {
		m.leg = Data
	}
	if m.mode != pulled {
		r.open.Sends--
		s.complete(r, m.send)
	} else if m.leg != Data {
		return
	}
	s.startFlow(r, i)
}

// flowReceive goes on with a receive that has been posted. i is the message that it matched, or 0.
func (s *sim) flowReceive(r *rank, peer program.Rank, i messageID) {
	if i != 0 {
		m := &s.messages.Items[i]
		m.leg = Data
		if m.mode == pulled {
			s.startFlow(r, i)
		} else if m.landed {
			r.inbox.push(s.messages.Items, i)
		}
	}
	if s.fluid.charges {
		s.payForPeer(r, peer)
		s.rest(r)
	}
}

// startFlow hands a message to the network. r is the rank that set it off: for a late receive, the receiver.
func (s *sim) startFlow(r *rank, i messageID) {
	f, m := s.fluid, &s.messages.Items[i]
	from, to, size, at := s.NodeOf[m.src], s.NodeOf[m.dst], m.bytes+f.Envelope, s.now
	if from == to {
		s.inNodes.Count(size)
	} else if s.onOwn.Count(size); f.waits {
		at += f.wait(m.bytes)
	}
	if s.watch != nil {
		t := &s.watch.transfers[i]
		t.Leg, t.Sender, t.From, t.To, t.Bytes, t.Start = Data, r.id, from, to, size, s.now
		s.watch.depart(t, nil)
	}
	f.Start(at, from, to, size, flow.ID(i))
}

// land ends a transfer.
func (s *sim) land(a *flow.Arrival) {
	i := messageID(a.ID)
	if s.watch != nil {
		s.fluid.arrival = *a
		s.watch.arrived(i, s.now)
	}
	m := &s.messages.Items[i]
	m.landed = true
	if m.leg != Data {
		return
	}
	receiver := &s.ranks[m.dst]
	if m.mode == pulled {
		sender := &s.ranks[m.src]
		sender.open.Sends--
		s.complete(sender, m.send)
		if sender != receiver && sender.open.Sends <= sender.allowed.Sends && sender.open.Recvs <= sender.allowed.Recvs {
			s.rouse(sender, i)
		}
	}
	s.deliver(i)
}

// flowHandle completes the receive of a message that has landed.
func (s *sim) flowHandle(r *rank, i messageID) {
	if m := &s.messages.Items[i]; s.fluid.charges && m.mode != launch {
		s.spend(r, s.fluid.ReceiveOverhead, receiveOverheadKey)
		s.payForCopy(r, m)
		s.rest(r)
	}
	s.completeReceive(r, &s.messages.Items[i])
}

func (s *sim) payForPeer(r *rank, peer program.Rank) {
	if last := s.fluid.lastPeer; last != nil {
		if last[r.id] != peer && last[r.id] != noPeer {
			s.spend(r, s.fluid.PeerOverhead, peerOverheadKey)
		}
		last[r.id] = peer
	}
}

func (s *sim) payForCopy(r *rank, m *message) {
	if m.mode == direct {
		s.spend(r, s.fluid.copyTime(m.bytes), eagerBandwidthKey)
	}
}

// spend moves a rank's clock on. One call of rest then sleeps off all that it has spent.
func (s *sim) spend(r *rank, d units.Time, cause network.Cause) {
	end := min(r.clock+d, units.MaxTime+1)
	if s.watch != nil {
		s.watch.busy(r, r.clock, end, cause)
	}
	r.clock = end
}

// rest reports whether the rank had anything to sleep off.
func (s *sim) rest(r *rank) bool {
	if r.clock > s.now {
		s.pause(r)
	}
	return r.asleep
}

func (s *sim) flowOutcome(o *Outcome) {
	o.Wire = map[network.Name]network.Traffic{network.Flow: s.onOwn, network.InNode: s.inNodes}
	o.Loads, o.Slack = s.fluid.Loads(), s.fluid.Slack()
}
