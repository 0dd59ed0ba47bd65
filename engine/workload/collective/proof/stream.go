package proof

import (
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// stream is a rank's way through the schedule, or through one of its strands.
type stream struct {
	program.Wait
	steps  schedule.Stream
	rank   program.Rank
	queued bool // it is ready, or running
	phase  string

	heard      set
	last       memory       // the message last received
	receives   []*operation // posted, and not yet taken in
	spared     int32        // how many of them the present wait may leave open
	sparesLast bool         // and it says which

	strands *strands // that it is one of, or nil
	touched memory   // the data that it has sent or received as a strand
}

// named returns how many receives the wait names: all before the one that it spares, if any.
func (s *stream) named() int {
	if !s.sparesLast {
		return 0
	}
	return len(s.receives) - 1
}

// wake queues a stream if its wait is over.
func (p *prover) wake(s *stream) {
	if !s.queued && !s.Blocked() {
		s.queued = true
		p.ready = append(p.ready, s)
	}
}

// advance ends a stream's wait, and posts its next step. One step at a time keeps the ranks abreast,
// and so keeps few messages in flight.
func (p *prover) advance(s *stream) error {
	if err := p.takeIn(s); err != nil {
		return err
	}
	step := &p.step
	step.Reset()
	if !s.steps.Next(s.rank, nil, step) {
		return p.join(s)
	}
	s.Begin(step)
	s.phase, s.spared, s.sparesLast = step.Phase, step.Open.Recvs, step.Spare != 0
	for i, payload := range s.steps.Payloads() {
		if err := p.post(s, step.Ops[i], payload); err != nil {
			return err
		}
	}
	p.fork(s, step.Forks)
	s.queued = false
	p.wake(s)
	return nil
}

// takeIn applies the receives that the wait just ended is sure to have covered. Messages from one
// peer complete in order, so unless the wait names them these are all but each peer's last few.
func (p *prover) takeIn(s *stream) error {
	spare := int(s.spared)
	if spare >= len(s.receives) {
		return nil
	}
	var later map[program.Rank]int // receives from each peer, from the present one on
	if spare > 0 {
		later = map[program.Rank]int{}
		for _, op := range s.receives {
			later[op.peer]++
		}
		p.work += len(s.receives) / 4
	}
	pending, named := s.receives[:0], s.named()
	for i, op := range s.receives {
		if spare > 0 {
			later[op.peer]--
			if later[op.peer] < spare && i >= named {
				pending = append(pending, op)
				continue
			}
		}
		merged, err := p.write(p.memories[s.rank], op.data, op.combine)
		if err != nil {
			return err
		}
		p.held += len(merged) - len(p.memories[s.rank]) - len(op.data)
		p.memories[s.rank] = merged
		s.last = op.data
		p.touch(s, op.data)
		if op.heard != nil {
			s.heard, _ = s.heard.union(op.heard)
			p.work += len(s.heard)
		}
	}
	clear(s.receives[len(pending):])
	s.receives = pending
	return nil
}
