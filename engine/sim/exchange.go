package sim

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// On some machines two long messages that cross between the same ranks take nearly twice as long as one,
// though a ring, in which each rank also sends and receives at once, runs at the full rate.
// mpi.exchange_limit models that: the later of the two waits until the earlier has only so many bytes to go.

const exchangeKey = "mpi.exchange_limit"

// longData is the last message above the limit that has set out for a rank.
type longData struct {
	from  program.Rank
	until units.Time // when it has only the limit to go, if it meets no traffic
}

// takeTurns returns when data may leave that is ready at the given time.
func (s *realistic) takeTurns(m *message, ready units.Time) units.Time {
	at := ready
	if m.mode == pulled && m.bytes > s.ExchangeLimit {
		if crossing := s.incoming[m.src]; crossing.from == m.dst {
			at = max(ready, crossing.until)
		}
		s.incoming[m.dst] = longData{m.src, min(at+bytesTime(m.bytes-s.ExchangeLimit, s.rate.PerByte()), units.MaxTime+1)}
	}
	s.timing(m.id).yielded = at - ready
	return at
}
