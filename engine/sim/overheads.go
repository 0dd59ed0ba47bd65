package sim

import (
	"slices"

	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// overheads charges ranks for their messages, in the protocols that read the keys under "mpi".
// It only moves their clocks on, and the protocol decides whether they then sleep.
type overheads struct {
	*sim
	prices
	lastPeer []program.Rank // by rank; nil unless a change of peer has a cost
}

// noPeer is the last peer of a rank that has had none.
const noPeer = program.AnySource - 1

func newOverheads(s *sim) overheads {
	o := overheads{sim: s, prices: newPrices(s)}
	if o.PeerOverhead != 0 {
		o.lastPeer = slices.Repeat([]program.Rank{noPeer}, len(s.NodeOf))
	}
	s.paysToReceive = o.charges
	return o
}

// post opens a send, and charges for it.
func (s *overheads) post(r *rank, m *message, how program.Protocol) {
	m.mode, m.leg, m.landed = pulled, Header, false
	if how == program.Launch {
		m.mode = launch
	} else if s.sent.Count(m.bytes); s.isEager(m.bytes) {
		m.mode = direct
	}
	if s.watch != nil {
		s.watch.posted(r, m.id)
	}
	if s.charges && m.mode != launch {
		s.payForPeer(r, m.dst)
		s.spend(r, s.SendOverhead, sendOverheadKey)
		s.spend(r, s.copyTime(m.bytes), eagerBandwidthKey)
	}
}

// take charges for a message that has landed, and completes its receive.
func (s *overheads) take(r *rank, m *message) {
	if s.charges && m.mode != launch {
		s.spend(r, s.ReceiveOverhead, receiveOverheadKey)
		s.spend(r, s.copyTime(m.bytes), eagerBandwidthKey)
	}
	s.completeReceive(r, m)
	s.discard(m)
}

func (s *overheads) payForPeer(r *rank, peer program.Rank) {
	if last := s.lastPeer; last != nil {
		if last[r.id] != peer && last[r.id] != noPeer {
			s.spend(r, s.PeerOverhead, peerOverheadKey)
		}
		last[r.id] = peer
	}
}

func (s *overheads) spend(r *rank, d units.Time, cause network.Cause) {
	if s.noise != nil {
		r.clock = s.occupy(r, d, 0, cause)
		return
	}
	end := min(r.clock+d, units.MaxTime+1)
	if s.watch != nil {
		s.watch.busy(r, r.clock, end, cause)
	}
	r.clock = end
}
