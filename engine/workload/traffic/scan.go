package traffic

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Scan is recursive doubling: in step i a rank sends its running sum 2^i ranks up.
func Scan(ranks int, size units.Bytes) Pattern {
	return func(at Place, s *program.Step) bool {
		r, distance := int(at.Rank), 1<<at.Step
		if r+distance < ranks {
			send(s, r+distance, size)
		}
		if r >= distance {
			recv(s, r-distance, size)
			s.Work.Reduce = size
		}
		return len(s.Ops) > 0
	}
}
