package workload

import (
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// pingAllStage is the body of mpi_ping_all. A rank posts a send and a receive for every other rank.
// It then waits for its requests a quarter at a time, and for any remainder, with a sleep after each batch.
type pingAllStage struct {
	size  units.Bytes
	sleep units.Time
	ranks []pingAllRank
}

type pingAllRank struct {
	open  [5]int32 // by batch, which is also the ID of an operation
	batch int32    // the one waited for
}

func pingAllCall(ranks int, size units.Bytes, sleep units.Time) call {
	c := call{times: 1, watches: true, unproven: true, newStage: func(*jobProgram) stage {
		return &pingAllStage{size: size, sleep: sleep, ranks: make([]pingAllRank, ranks)}
	}}
	c.estimate.add(Estimate{Steps: 1, Messages: 1, Bytes: size}, float64(ranks)*float64(ranks-1))
	return c
}

func (p *pingAllStage) next(r program.Rank, at *place, done []program.OpID, s *program.Step) bool {
	rank, requests := &p.ranks[r], 2*(len(p.ranks)-1)
	for _, batch := range done {
		rank.open[batch]--
	}
	switch {
	case at.step == 0:
		p.post(r, requests/4, s)
	case rank.batch == 5 || rank.batch == 4 && requests%4 == 0:
		return false
	case rank.open[rank.batch] > 0:
		s.Any = true
	default:
		rank.batch++
		s.Open, s.Work.Compute, s.Phase = program.NoWait(), p.sleep, "sleep"
	}
	return true
}

func (p *pingAllStage) post(r program.Rank, quarter int, s *program.Step) {
	s.Open = program.NoWait()
	for peer := range program.Rank(len(p.ranks)) {
		if peer == r {
			continue
		}
		for _, kind := range [...]program.Kind{program.Send, program.Recv} {
			batch := 4
			if len(s.Ops) < 4*quarter {
				batch = len(s.Ops) / quarter
			}
			p.ranks[r].open[batch]++
			s.Ops = append(s.Ops, program.Op{Kind: kind, Peer: peer, Bytes: p.size, Tag: userTag, ID: program.OpID(batch)})
		}
	}
}

func (p *pingAllStage) awaits(r program.Rank, op program.Op) bool {
	return int32(op.ID) == p.ranks[r].batch
}
