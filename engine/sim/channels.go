package sim

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// An access to SNAPPR's memory asks for one piece after another. The first is what whole pieces leave over. Before each
// request the processor spends its own time on the piece, and it goes on as soon as the piece's first byte is there.
// Only for the last piece does it wait until the end.

// phase is what an access to SNAPPR's memory does at its next event.
type phase uint8

const (
	requesting phase = iota
	answered
	ending
)

// firstPiece returns the size of the piece with which an access begins.
func (m *memory) firstPiece(size units.Bytes) units.Bytes { return (size-1)%m.piece + 1 }

// passChannels returns the end of an access that no other comes between.
func (m *memory) passChannels(node topology.Node, now units.Time, size units.Bytes, extra units.Time) units.Time {
	for piece := m.firstPiece(size); ; piece = m.piece {
		now = m.snappr.Request(node, now+units.Time(piece)*extra, piece)
		if size -= piece; size == 0 {
			return now + units.Time(piece)*m.snappr.PerByte
		}
	}
}

// startChannels starts an access now, and gives then to sim.proceed at its end.
func (s *sim) startChannels(node topology.Node, size units.Bytes, extra units.Time, then int32) {
	m := &s.memory
	i, piece := m.accesses.Take(), m.firstPiece(size)
	m.accesses.Items[i] = access{left: size, piece: piece, spacing: extra, node: node, then: then}
	s.schedule(s.now+units.Time(piece)*extra, event.Memory, node, i)
}

// advanceChannels handles a Memory event, and those of the same access that follow before anything else at its node.
func (s *sim) advanceChannels(i int32) {
	if i < 0 { // a rank that has run ahead of its access wakes
		s.proceed(i)
		return
	}
	m := &s.memory
	a := &m.accesses.Items[i]
	for at := s.now; a.phase != ending; s.now = at {
		switch {
		case a.phase == requesting:
			at, a.phase, a.left = m.snappr.Request(a.node, at, a.piece), answered, a.left-a.piece
		case a.left > 0:
			at, a.phase, a.piece = at+units.Time(m.piece)*a.spacing, requesting, m.piece
		default:
			at, a.phase = at+units.Time(a.piece)*m.snappr.PerByte, ending
		}
		if !s.clock.Await(at, event.Memory, event.Site(a.node), i) {
			return
		}
	}
	m.accesses.Put(i)
	s.proceed(a.then)
}

// splitChannels gives the causes of an access's time. Alone, it goes at the pace of the processor or of all channels together.
func (m *memory) splitChannels(s *network.Split, size units.Bytes, extra units.Time) {
	perByte, last := m.snappr.PerByte, min(size, m.piece)
	s.Give("node.proc.frequency", units.Time(size)*extra)
	s.Give("node.memory.channel_bandwidth", units.Time(last)*perByte+units.Time(size-last)*max(perByte/units.Time(m.channels)-extra, 0))
}
