package workload

import (
	"io"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/goal"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// What GOAL cannot say, and so what makes a replay's time differ.
const (
	lostWindow   = "GOAL cannot wait for any one of several operations, so the export waits for the oldest, and its time may differ"
	lostProtocol = "GOAL has only point-to-point messages, so a replay lacks SST/macro's own protocols and job launch, and its time differs"
	lostFraction = "GOAL counts whole nanoseconds, so the export rounds computation, by under 1 ns on each rank"
)

// awaiter is a stage that waits with Any, and can tell whether an open operation is what it waits for.
type awaiter interface {
	awaits(r program.Rank, op program.Op) bool
}

// WriteGOAL writes the workload as a dependency graph, in which work is priced for proc. It holds one
// rank at a time. The warnings say what, if anything, the graph could not express.
func (w *Workload) WriteGOAL(out io.Writer, proc config.Proc) (warnings []*diag.Diagnostic, err error) {
	j := w.jobs[0]
	if len(w.jobs) > 1 {
		return nil, diag.Newf("a GOAL file holds one job, and this config has %d", len(w.jobs))
	}
	if j.goal != nil {
		return j.goal.Warnings, goal.Write(out, j.goal)
	}
	if err := w.checkListable(); err != nil {
		return nil, err
	}
	e := exporter{program: newJobProgram(j), proc: proc}
	err = goal.Stream(out, j.Ranks, e.rank)
	for _, lost := range e.lost {
		warnings = append(warnings, diag.Newf("%s", lost).AsWarning())
	}
	return warnings, err
}

// exporter chains a rank's operations with irequires, which fixes the order of posting. A wait
// then needs one edge from each operation waited for, to the single operation that follows it.
type exporter struct {
	program *jobProgram
	proc    config.Proc
	lost    []string

	// Of the current rank.
	graph    *goal.Builder
	open     []openOp // oldest first
	finished []int32  // what the next operation requires
	last     int32
	owed     units.Time // computation that rounding has put off
}

type openOp struct {
	program.Op
	index int32
}

func (e *exporter) rank(r program.Rank, graph *goal.Builder) {
	e.graph = graph
	e.open, e.finished, e.last, e.owed = e.open[:0], e.finished[:0], -1, 0
	var s program.Step
	var done []program.OpID
	for ; e.program.Next(r, done, &s); s.Reset() {
		for _, op := range s.Ops {
			e.post(op)
		}
		done = done[:0]
		if s.Any {
			done = append(done, e.waitForOne(r))
		} else {
			// A spared receive is the newest, so that wait is for the oldest in any case.
			if anySend, anyRecv := e.wait(program.Send, s.Open.Sends), e.wait(program.Recv, s.Open.Recvs); anySend || anyRecv && s.Spare == 0 {
				e.lose(lostWindow)
			}
		}
		e.work(s.Work)
	}
}

func (e *exporter) post(op program.Op) {
	if op.Protocol != program.MPI {
		e.lose(lostProtocol)
	}
	if op.Protocol == program.Launch {
		return
	}
	kind := goal.Send
	if op.Kind == program.Recv {
		kind = goal.Recv
	}
	e.open = append(e.open, openOp{op, e.add(goal.Op{Kind: kind, Amount: int64(op.Bytes), Peer: op.Peer, Tag: op.Tag})})
}

func (e *exporter) add(op goal.Op) int32 {
	index := e.graph.Add(op)
	for _, on := range e.finished {
		e.graph.Depend(goal.Dependency{Op: index, On: on})
	}
	if e.last >= 0 && !slices.Contains(e.finished, e.last) {
		e.graph.Depend(goal.Dependency{Op: index, On: e.last, OnStart: true})
	}
	e.finished, e.last = e.finished[:0], index
	return index
}

// wait finishes the oldest operations of a kind until no more than allowed are open,
// and reports whether others would have done as well.
func (e *exporter) wait(kind program.Kind, allowed int32) (hadChoice bool) {
	excess := -int(allowed)
	if len(e.open)+excess <= 0 {
		return false
	}
	for _, op := range e.open {
		if op.Kind == kind {
			excess++
		}
	}
	hadChoice = excess > 0 && allowed > 0
	e.open = slices.DeleteFunc(e.open, func(op openOp) bool {
		if op.Kind != kind || excess <= 0 {
			return false
		}
		excess--
		e.finished = append(e.finished, op.index)
		return true
	})
	return hadChoice
}

func (e *exporter) waitForOne(r program.Rank) program.OpID {
	stage := e.program.stages[e.program.places[r].call].(awaiter)
	i := slices.IndexFunc(e.open, func(op openOp) bool { return stage.awaits(r, op.Op) })
	op := e.open[i]
	copy(e.open[1:], e.open[:i])
	e.open = e.open[1:]
	e.finished = append(e.finished, op.index)
	return op.ID
}

func (e *exporter) work(w program.Work) {
	e.owed += w.Compute + units.Time(w.Reduce)*e.proc.ReduceBandwidth.PerByte() + units.Time(w.Copy)*e.proc.CopyBandwidth.PerByte()
	e.owed += units.Time(w.Blocks) * e.proc.BlockOverhead
	nanoseconds := (e.owed + units.Nanosecond/2) / units.Nanosecond
	// Decimal times are truncated to ticks, so a few ticks are no fraction of the user's making.
	e.owed -= nanoseconds * units.Nanosecond
	if max(e.owed, -e.owed) >= units.Picosecond {
		e.lose(lostFraction)
	}
	if nanoseconds > 0 {
		e.finished = append(e.finished, e.add(goal.Op{Kind: goal.Calc, Amount: int64(nanoseconds)}))
	}
}

func (e *exporter) lose(what string) {
	if !slices.Contains(e.lost, what) {
		e.lost = append(e.lost, what)
	}
}
