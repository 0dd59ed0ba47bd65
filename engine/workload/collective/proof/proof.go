// Package proof checks a schedule by running it on names instead of numbers. Every range of every
// rank's buffer holds the exact set of ranks that have contributed to it.
//
// The run takes the least that MPI promises. A send completes only once its receive is posted, and
// carries what its rank held when it was posted; received data counts only after a wait that is
// sure to cover it. Since receives name their sources, the outcome is the same in any order, and a
// schedule that finishes so also finishes when sends are buffered.
package proof

import (
	"fmt"
	"slices"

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
	rank    program.Rank
	peer    program.Rank
	kind    program.Kind
	matched bool
	combine bool
}

func (op *operation) unmatched() bool { return !op.matched }

// channel holds the unmatched operations from one rank to another, which are all of one kind.
type channel struct{ head, tail *operation }

type rank struct {
	at       schedule.Cursor
	memory   memory
	heard    set
	last     memory       // the message last received
	receives []*operation // posted, and not yet taken in
	open     program.Open // unmatched operations
	allowed  program.Open // by the present wait
	spare    program.OpID
	phase    string
}

func (r *rank) blocked() bool {
	return r.open.Sends > r.allowed.Sends || r.open.Recvs > r.allowed.Recvs || slices.ContainsFunc(r.receives[:r.strict()], (*operation).unmatched)
}

// strict returns how many receives the wait names: all before the one that it spares, if any.
func (r *rank) strict() int {
	if r.spare == 0 {
		return 0
	}
	return len(r.receives) - 1
}

type prover struct {
	goal
	writer
	stepper  *schedule.Stepper
	step     program.Step
	ranks    []rank
	ready    []program.Rank
	channels map[uint64]channel // by sender and receiver
	open     int
	held     int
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
	p := prover{goal: goal{s.Problem}, stepper: s.NewStepper(), ranks: make([]rank, s.Ranks), channels: map[uint64]channel{}}
	moved := only(0)
	for i := range p.ranks {
		p.ready = append(p.ready, program.Rank(i))
		if p.signals() {
			p.ranks[i].heard = only(i)
		} else {
			p.ranks[i].memory = p.start(i, moved)
		}
	}
	for len(p.ready) > 0 {
		batch := p.ready
		p.ready = nil
		for _, i := range batch {
			if err := p.advance(i); err != nil {
				return err
			}
		}
	}
	return p.verdict()
}

func errHeld() error {
	return fmt.Errorf("%w: the limit is %d ranges of data held at once", ErrLimit, MaxHeld)
}

// advance ends a rank's wait, and posts its next step. One step at a time keeps the ranks abreast,
// and so keeps few messages in flight.
func (p *prover) advance(i program.Rank) error {
	r := &p.ranks[i]
	if err := p.takeIn(r); err != nil {
		return fmt.Errorf("in %s, rank %d %w", r.phase, i, err)
	}
	p.step.Reset()
	cargo, more := p.stepper.List(i, &r.at, &p.step)
	if !more {
		return nil
	}
	r.phase, r.spare, r.allowed = p.step.Phase, 0, program.NoWait()
	for j, op := range p.step.Ops {
		if err := p.post(i, op, cargo[j]); err != nil {
			return fmt.Errorf("in %s, rank %d %w", r.phase, i, err)
		}
	}
	r.allowed, r.spare = p.step.Open, p.step.Spare
	if !r.blocked() {
		p.ready = append(p.ready, i)
	}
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

// takeIn applies the receives that the wait just ended is sure to have covered. Messages from one
// peer complete in order, so unless the wait names them these are all but each peer's last few.
func (p *prover) takeIn(r *rank) error {
	spare := int(r.allowed.Recvs)
	if spare >= len(r.receives) {
		return nil
	}
	var later map[program.Rank]int // receives from each peer, from the present one on
	if spare > 0 {
		later = map[program.Rank]int{}
		for _, op := range r.receives {
			later[op.peer]++
		}
		p.work += len(r.receives) / 4
	}
	pending, named := r.receives[:0], r.strict()
	for i, op := range r.receives {
		if spare > 0 {
			later[op.peer]--
			if later[op.peer] < spare && i >= named {
				pending = append(pending, op)
				continue
			}
		}
		merged, err := p.write(r.memory, op.data, op.combine)
		if err != nil {
			return err
		}
		p.held += len(merged) - len(r.memory) - len(op.data)
		r.memory = merged
		r.last = op.data
		if op.heard != nil {
			r.heard, _ = r.heard.union(op.heard)
			p.work += len(r.heard)
		}
	}
	clear(r.receives[len(pending):])
	r.receives = pending
	return nil
}

func (p *prover) verdict() error {
	if err := p.stall(); err != nil {
		return err
	}
	for i := range p.ranks {
		var err error
		if r := &p.ranks[i]; p.signals() {
			err = p.checkSignals(i, r.heard)
		} else {
			err = p.checkData(i, r.memory)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
