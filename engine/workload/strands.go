package workload

import (
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/sequence"
)

// strandsCall is the bracket (A & B): one step, which forks a stream for each strand and waits for them all.
// The calls in the strands are the job's own, and count there.
func strandsCall(name string, strands []sequence.Order, ranks int) call {
	return call{name: name, estimate: Estimate{Steps: int64(ranks)}, newStage: func(p *jobProgram) stage { return strandsStage{p, strands} }}
}

type strandsStage struct {
	program *jobProgram
	strands []sequence.Order
}

func (b strandsStage) next(_ program.Rank, at *place, _ []program.OpID, s *program.Step) bool {
	if at.step > 0 {
		return false
	}
	streams := make([]strandStream, len(b.strands))
	for i := range streams {
		order := &b.strands[i]
		first := at.round * int32(order.Len()) // so that no round of a strand repeats when the bracket does
		streams[i] = strandStream{b.program, order, first, place{round: first, call: int32(order.At(0))}}
		s.Forks = append(s.Forks, program.Fork{Program: &streams[i]})
	}
	return true
}

// strandStream is one rank's way through the calls of a strand.
type strandStream struct {
	program    *jobProgram
	order      order
	firstRound int32
	at         place
}

func (t *strandStream) Next(r program.Rank, done []program.OpID, s *program.Step) bool {
	return t.program.advance(r, t.order, t.firstRound, &t.at, done, s)
}
