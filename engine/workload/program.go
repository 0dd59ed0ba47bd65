package workload

import (
	"github.com/toruscope/toruscope/engine/formats/goal"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// job is a list of calls, and the order in which every rank makes them.
type job struct {
	Job
	calls []call
	order order
	goal  *goal.Schedule // if the job replays one
	// launched says that a launcher starts the job. To the job's stages it is rank Ranks.
	launched bool
	launcher program.Rank
}

// order gives the index of the call that is made i-th.
type order interface {
	Len() int
	At(i int) int
}

// inTurn makes each of so many calls once.
type inTurn int

func (n inTurn) Len() int   { return int(n) }
func (inTurn) At(i int) int { return i }

// NewProgram returns the program for one run.
func (w *Workload) NewProgram() program.Program {
	first := w.jobs[0]
	if len(w.jobs) > 1 {
		return newJobs(w.jobs)
	}
	if first.Plan != nil && first.Start == 0 {
		return first.Plan.NewProgram()
	}
	return newJobProgram(first)
}

// place is where a rank is in its job.
type place struct {
	cursor collective.Cursor
	step   int32 // how many steps the current stage has given
	round  int32 // how many calls the rank has finished
	call   int32 // the current one, or notStarted
}

const notStarted = -1

// jobProgram runs one job, with ranks counted from 0.
type jobProgram struct {
	job    *job
	stages []stage // by call
	places []place // by rank
	rounds int32
}

func newJobProgram(j *job) *jobProgram {
	p := &jobProgram{job: j, places: make([]place, j.Ranks+1), rounds: int32(j.order.Len())}
	for _, c := range j.calls {
		p.stages = append(p.stages, c.newStage())
	}
	for r := range p.places {
		p.places[r].call = notStarted
	}
	return p
}

func (p *jobProgram) Next(r program.Rank, done []program.OpID, s *program.Step) bool {
	at := &p.places[r]
	isLauncher := int(r) == p.job.Ranks
	if at.call == notStarted {
		at.call = int32(p.job.order.At(0))
		if p.job.Start > 0 && isLauncher == p.job.launched {
			s.Work.Compute, s.Phase = p.job.Start, "start"
			return true
		}
	}
	if isLauncher {
		return launcherStep(at, s)
	}
	for at.round < p.rounds {
		if p.stages[at.call].next(r, at, done, s) {
			at.step++
			if s.Phase == "" {
				s.Phase = p.job.calls[at.call].name
			}
			return true
		}
		done = nil // they were the finished stage's
		s.Reset()
		*at = place{round: at.round + 1, call: at.call}
		if at.round < p.rounds {
			at.call = int32(p.job.order.At(int(at.round)))
		}
	}
	return false
}

func (p *jobProgram) Watches() bool {
	for _, c := range p.job.calls {
		if c.watches {
			return true
		}
	}
	return false
}

// Where names what an operation is part of, for the report of a stalled run.
func (p *jobProgram) Where(r program.Rank, id program.OpID) string {
	call := max(p.places[r].call, 0)
	if s, ok := p.stages[call].(locator); ok {
		return s.Where(r, id)
	}
	return p.job.calls[call].name
}
