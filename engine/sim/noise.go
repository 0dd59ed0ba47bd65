package sim

import (
	"github.com/toruscope/toruscope/engine/machine/noise"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// Noise makes no events of its own. When a rank's detours come is known beforehand, so they are added to
// whatever keeps its processor busy, and a rank whose wait ends inside one goes on only after it.

// startLate keeps a rank from its first step until it has arrived.
func (s *sim) startLate(r *rank) {
	var late, spread units.Time
	if int(r.id) < len(s.noise.Late) {
		late = s.noise.Late[r.id]
	}
	if int(r.id) < len(s.noise.Spread) {
		spread = s.noise.Spread[r.id]
	}
	if late+spread > 0 {
		s.sleepUntil(r, s.book(r, network.Part{Cause: noise.LateKey, Time: late}, network.Part{Cause: noise.SpreadKey, Time: spread}), event.Wake)
	}
}

// waitOutDetour holds a rank that is in a detour until its end, and reports whether it was.
func (s *sim) waitOutDetour(r *rank) bool {
	end := s.noise.End(int(r.id), r.clock, 0)
	if end <= r.clock {
		return false
	}
	s.sleepUntil(r, s.book(r, network.Part{Cause: network.Cause(s.noise.Key), Time: end - r.clock}), event.Wake)
	return true
}

// disturbed returns the parts of the time that r takes, from its clock on, for what would take d. A slow rank takes slowdown more.
func (s *sim) disturbed(r *rank, d, slowdown units.Time, cause network.Cause) (work, slow, detours network.Part) {
	lost := max(s.noise.End(int(r.id), r.clock, d+slowdown)-r.clock-d-slowdown, 0)
	return network.Part{Cause: cause, Time: d}, network.Part{Cause: noise.SlowKey, Time: slowdown}, network.Part{Cause: network.Cause(s.noise.Key), Time: lost}
}

// occupy books those parts, and returns their end.
func (s *sim) occupy(r *rank, d, slowdown units.Time, cause network.Cause) units.Time {
	work, slow, detours := s.disturbed(r, d, slowdown, cause)
	return s.book(r, work, slow, detours)
}

// book tells the observers that r is busy with one part after another, and returns the end of the last.
func (s *sim) book(r *rank, parts ...network.Part) units.Time {
	at := r.clock
	for _, part := range parts {
		end := min(at+min(part.Time, units.MaxTime+1), units.MaxTime+1)
		if s.watch != nil {
			s.watch.busy(r, at, end, part.Cause)
		}
		at = end
	}
	return at
}
