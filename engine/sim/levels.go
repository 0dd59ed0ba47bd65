package sim

import "github.com/toruscope/toruscope/engine/sim/network"

// levelOf returns the level of service of the present transfer of m.
func (s *sim) levelOf(m *message) network.Level {
	if !s.leveled {
		return 0
	}
	l := &s.ranks[m.src].mpi.Levels
	header, rest := l.Default, l.Default
	switch {
	case s.Protocol != Handshake:
	case m.mode == short:
		rest = l.Short
	case m.mode == direct:
		rest = l.CollectiveWhole
	case m.mode == eager:
		header, rest = l.EagerHeader, l.EagerGet
	case m.mode == pulled:
		header, rest = l.CollectiveHeader, l.CollectiveGet
	case m.leg == Ack:
		rest = l.Ack
	default:
		header, rest = l.RendezvousHeader, l.RendezvousGet
	}
	if m.leg == Header {
		return network.Level(header)
	}
	return network.Level(rest)
}
