package workload

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/titrace"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// traceScript is a trace with a schedule for each of its collective calls.
type traceScript struct {
	*titrace.Trace
	calls    []call
	callOf   []int32 // by entry of Trace.Calls
	flopRate float64
}

// seconds returns how long a Compute or a Sleep lasts.
func (t *traceScript) seconds(a *titrace.Action) float64 {
	if a.Kind == titrace.Compute {
		return a.Amount / t.flopRate
	}
	return a.Amount
}

// survey counts what the trace does outside collectives, and checks that each computation fits the clock.
func (t *traceScript) survey(e *Estimate) error {
	for _, rank := range t.Ranks {
		for i := range rank.Actions {
			switch a := &rank.Actions[i]; a.Kind {
			case titrace.Isend:
				e.add(Estimate{Messages: 1, Bytes: units.Bytes(a.Amount)}, 1)
			case titrace.Wait, titrace.WaitAll:
				e.Steps++
			case titrace.Compute, titrace.Sleep:
				e.Steps++
				if t.seconds(a) > units.MaxTime.Seconds() {
					return diag.Errorf(diag.Position{File: rank.File, Line: int(a.Line), Column: 1},
						"this lasts %.4g s, above the limit of %v on simulated time", t.seconds(a), units.MaxTime)
				}
			}
		}
	}
	return nil
}

// The IDs of the operations of collectives. Those of the trace's own sends and receives are their actions' indices.
const (
	collectiveSend program.OpID = -1
	collectiveRecv program.OpID = -2 // less the receive's own ID, by which a step may spare it
)

// traceStage replays a trace. A wait or a collective must not wait for requests that
// the rank has left open on purpose, so it counts completions itself and waits with Any.
type traceStage struct {
	script *traceScript
	stages []stage // by call
	ranks  []traceRank
	inner  program.Step
}

type traceRank struct {
	action   int32
	complete []bool // by action
	ownOpen  int32  // how many of the trace's own operations are incomplete

	// For the current step of a collective.
	place       place
	open, allow program.Open
	spare       program.OpID // the receive that the step does not wait for, or 0
	work        program.Work
	phase       string
}

func (t *traceScript) newStage() stage {
	p := &traceStage{script: t, ranks: make([]traceRank, len(t.Ranks))}
	for _, c := range t.calls {
		p.stages = append(p.stages, c.newStage())
	}
	for r, rank := range t.Ranks {
		p.ranks[r].complete = make([]bool, len(rank.Actions))
	}
	return p
}

func (p *traceStage) next(r program.Rank, _ *place, done []program.OpID, s *program.Step) bool {
	rank, actions := &p.ranks[r], p.script.Ranks[r].Actions
	rank.hear(done)
	for ; int(rank.action) < len(actions); rank.action++ {
		switch a := &actions[rank.action]; a.Kind {
		case titrace.Isend:
			rank.post(program.Send, a, s)
		case titrace.Irecv:
			rank.post(program.Recv, a, s)
		case titrace.Wait:
			s.Any = !rank.complete[a.Index]
		case titrace.WaitAll:
			s.Any = rank.ownOpen > 0
		case titrace.Compute, titrace.Sleep:
			s.Open, s.Work.Compute, s.Phase = program.NoWait(), units.Seconds(p.script.seconds(a)), "compute"
			rank.action++
			return true
		case titrace.Collective:
			if p.collective(r, p.script.callOf[a.Index], s) {
				return true
			}
		}
		if s.Any {
			return true
		}
	}
	return len(s.Ops) > 0
}

func (rank *traceRank) hear(done []program.OpID) {
	for _, id := range done {
		switch {
		case id == collectiveSend:
			rank.open.Sends--
		case id <= collectiveRecv:
			rank.open.Recvs--
			if id == rank.spare {
				rank.allow.Recvs = 0
			}
		default:
			rank.complete[id] = true
			rank.ownOpen--
		}
	}
}

func (rank *traceRank) post(kind program.Kind, a *titrace.Action, s *program.Step) {
	rank.ownOpen++
	s.Ops = append(s.Ops, program.Op{Kind: kind, Bytes: units.Bytes(a.Amount), Peer: a.Peer, Tag: a.Tag, ID: program.OpID(rank.action)})
}

// collective carries a call forward until it must wait or work, and returns false once it is over.
func (p *traceStage) collective(r program.Rank, call int32, s *program.Step) bool {
	rank := &p.ranks[r]
	for {
		switch {
		case rank.open.Sends > rank.allow.Sends || rank.open.Recvs > rank.allow.Recvs:
			s.Any, s.Phase = true, rank.phase
			return true
		case rank.work != program.Work{}:
			s.Open, s.Work, s.Phase = program.NoWait(), rank.work, rank.phase
			rank.work = program.Work{}
			return true
		}
		p.inner.Reset()
		if !p.stages[call].next(r, &rank.place, nil, &p.inner) {
			rank.place = place{}
			return false
		}
		rank.place.step++
		rank.allow, rank.work, rank.phase = p.inner.Open, p.inner.Work, p.script.calls[call].name
		rank.spare = 0
		if p.inner.Spare != 0 {
			rank.spare = collectiveRecv - p.inner.Spare
		}
		for _, op := range p.inner.Ops {
			if op.Kind == program.Send {
				op.ID, rank.open.Sends = collectiveSend, rank.open.Sends+1
			} else {
				op.ID, rank.open.Recvs = collectiveRecv-op.ID, rank.open.Recvs+1
			}
			s.Ops = append(s.Ops, op)
		}
	}
}

func (p *traceStage) awaits(r program.Rank, op program.Op) bool {
	rank := &p.ranks[r]
	switch a := p.script.Ranks[r].Actions[rank.action]; a.Kind {
	case titrace.Wait:
		return int32(op.ID) == a.Index
	case titrace.WaitAll:
		return true
	}
	return op.ID == collectiveSend && rank.open.Sends > rank.allow.Sends || op.ID <= collectiveRecv && rank.open.Recvs > rank.allow.Recvs
}

func (p *traceStage) Where(r program.Rank, id program.OpID) string {
	rank := p.script.Ranks[r]
	if id < 0 {
		id = program.OpID(p.ranks[r].action)
	}
	return fmt.Sprintf("%s:%d", rank.File, rank.Actions[min(int(id), len(rank.Actions)-1)].Line)
}
