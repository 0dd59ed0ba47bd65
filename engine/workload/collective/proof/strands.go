package proof

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// strands is the streams that one step has forked. They share their rank's memory, so if two
// touched the same data, the result would depend on which was quicker.
type strands struct {
	parent  *stream
	touched memory // by those that have ended
}

func (p *prover) fork(parent *stream, forks []program.Fork) {
	if len(forks) == 0 {
		return
	}
	together := &strands{parent: parent}
	for _, fork := range forks {
		parent.Post(program.Recv)
		p.wake(&stream{steps: *fork.Program.(*schedule.Stream), rank: parent.rank, phase: parent.phase, heard: parent.heard, strands: together})
	}
}

// touch notes that a stream has sent or received some data.
func (p *prover) touch(s *stream, data memory) {
	if s.strands != nil {
		s.touched = p.cover(s.touched, data)
	}
}

// join ends a stream. Its parent takes over what it has heard and touched.
func (p *prover) join(s *stream) error {
	together := s.strands
	if together == nil {
		return nil
	}
	if at := together.touched.shared(s.touched); at >= 0 {
		return fmt.Errorf("has two strands that both use %s, though neither waits for the other", p.describe(at))
	}
	together.touched = p.cover(together.touched, s.touched)
	parent := together.parent
	p.touch(parent, s.touched)
	parent.heard, _ = parent.heard.union(s.heard)
	parent.Complete(program.Recv, 0)
	p.wake(parent)
	return nil
}

// cover returns the ranges of a and of b. Its pieces have no values, so those that touch become one.
func (p *prover) cover(a, b memory) memory {
	p.ranges = p.ranges[:0]
	for _, piece := range b {
		piece.value = nil
		p.ranges = p.ranges.with(piece)
	}
	a, _ = p.coverer.write(a, p.ranges, false) // only combining can fail
	return a
}

// shared returns an offset that both m and other hold, or -1.
func (m memory) shared(other memory) units.Bytes {
	for _, p := range other {
		if i := m.after(p.from); i < len(m) && m[i].from < p.to {
			return max(m[i].from, p.from)
		}
	}
	return -1
}
