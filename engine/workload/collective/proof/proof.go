// Package proof checks a schedule by running it on names instead of numbers. Every range of every
// rank's buffer holds the exact set of ranks that have contributed to it.
//
// The run takes the least that MPI promises. A send completes only once its receive is posted, and
// carries what its rank held when it was posted; received data counts only after a wait that is
// sure to cover it. Since receives name their sources, the outcome is the same in any order, and a
// schedule that finishes so also finishes when sends are buffered. That holds for strands too,
// provided that those of a rank keep to different data, which is checked.
package proof

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
	"github.com/toruscope/toruscope/engine/workload/program"
)

type limitError string

func (e limitError) Error() string { return string(e) }

// ErrLimit is wrapped by the error of a proof that was given up as too large.
const ErrLimit = limitError("too large to prove")

// The limits of a proof, which keep it to some seconds and about half a GiB.
const (
	MaxMessages = 1 << 23
	MaxOpen     = 1 << 21 // operations posted and not yet matched
	MaxHeld     = 1 << 22 // ranges of data in all ranks and messages at once
	MaxWork     = 1 << 27 // ranges of data moved and merged
)

// operation is a posted send or receive.
type operation struct {
	next    *operation // in its channel
	bytes   units.Bytes
	data    memory
	heard   set
	stream  *stream
	id      program.OpID
	peer    program.Rank
	kind    program.Kind
	combine bool
}

// channel holds the unmatched operations of one envelope, which are all of one kind.
type channel struct{ head, tail *operation }

type envelope struct {
	src, dst program.Rank
	tag      program.Tag
}

type prover struct {
	goal
	writer
	step     program.Step
	memories []memory // by rank
	mains    []stream // by rank
	ready    []*stream
	channels map[envelope]channel
	open     int
	held     int

	// Scratch space for cover, whose work does not count towards the limit.
	coverer writer
	ranges  memory
}

// Check returns nil if the schedule gives every rank exactly the right data and cannot deadlock.
// Otherwise it names the first fault. Redundant copies and padding are not faults.
func Check(s *schedule.Schedule) error {
	if messages := s.Estimate().Messages; messages > MaxMessages {
		return fmt.Errorf("%w: about %d messages, and the limit is %d", ErrLimit, messages, MaxMessages)
	}
	if s.Size > 0 && s.Collective.Blocks(s.Ranks) > MaxHeld {
		return errHeld()
	}
	p := prover{goal: goal{s.Problem}, memories: make([]memory, s.Ranks), mains: make([]stream, s.Ranks), channels: map[envelope]channel{}}
	moved, start := only(0), s.Listing()
	for i := range p.mains {
		p.mains[i] = stream{steps: start, rank: program.Rank(i)}
		p.wake(&p.mains[i])
		if p.signals() {
			p.mains[i].heard = only(i)
		} else {
			p.memories[i] = p.start(i, moved)
		}
	}
	for len(p.ready) > 0 {
		batch := p.ready
		p.ready = nil
		for _, stream := range batch {
			if err := p.advance(stream); err != nil {
				return fmt.Errorf("in %s, rank %d %w", stream.phase, stream.rank, err)
			}
			if err := p.checkLimits(); err != nil {
				return err
			}
		}
	}
	return p.verdict()
}

func errHeld() error {
	return fmt.Errorf("%w: the limit is %d ranges of data held at once", ErrLimit, MaxHeld)
}

func (p *prover) checkLimits() error {
	switch {
	case p.open > MaxOpen:
		return fmt.Errorf("%w: the limit is %d open operations", ErrLimit, MaxOpen)
	case p.held > MaxHeld:
		return errHeld()
	case p.work > MaxWork:
		return fmt.Errorf("%w: the limit is %d ranges of data followed", ErrLimit, MaxWork)
	}
	return nil
}

func (p *prover) verdict() error {
	if err := p.stall(); err != nil {
		return err
	}
	for i := range p.mains {
		var err error
		if p.signals() {
			err = p.checkSignals(i, p.mains[i].heard)
		} else {
			err = p.checkData(i, p.memories[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
