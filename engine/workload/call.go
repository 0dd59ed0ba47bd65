package workload

import (
	"github.com/toruscope/toruscope/engine/formats/goal"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// call is something that all ranks of a job go through: a collective, a pattern, a computation or a whole replay.
type call struct {
	name     string
	newStage func() stage
	watches  bool     // its stage reads the list of completed operations
	estimate Estimate // of making it once
	times    int
	plans    []*collective.Plan // the catalogue's collectives in it
	unproven bool               // it sends messages that no plan covers
}

// stage is a call within one run. Unless it ends the job, its last step leaves nothing open.
type stage interface {
	next(r program.Rank, at *place, done []program.OpID, s *program.Step) bool
}

// locator is a stage that knows the line that an operation came from.
type locator interface {
	Where(r program.Rank, id program.OpID) string
}

type collectiveStage struct{ *collective.Stepper }

func (c collectiveStage) next(r program.Rank, at *place, _ []program.OpID, s *program.Step) bool {
	return c.Next(r, &at.cursor, s)
}

// collectiveCall gives the plan's messages a tag, so that they match no other call's.
func collectiveCall(plan *collective.Plan, tag program.Tag) call {
	totals := plan.Estimate()
	return call{
		name: plan.Collective, times: 1, plans: []*collective.Plan{plan},
		estimate: Estimate{Steps: totals.Steps, Messages: totals.Messages, Bytes: totals.Bytes},
		newStage: func() stage {
			stepper := plan.NewStepper()
			stepper.Tag = tag
			return collectiveStage{stepper}
		},
	}
}

type patternStage struct {
	pattern traffic.Pattern
	tag     program.Tag
}

func (p patternStage) next(r program.Rank, at *place, _ []program.OpID, s *program.Step) bool {
	more := p.pattern(traffic.Place{Rank: r, Step: int(at.step), Round: int(at.round)}, s)
	for i := range s.Ops {
		s.Ops[i].Tag = p.tag
	}
	return more
}

func patternCall(name string, p traffic.Pattern, ranks int, tag program.Tag) call {
	return call{name: name, times: 1, unproven: true, estimate: sample(p, ranks), newStage: func() stage { return patternStage{p, tag} }}
}

// sample estimates a pattern from the steps of at most 64 ranks.
func sample(p traffic.Pattern, ranks int) Estimate {
	var sum, all Estimate
	var s program.Step
	count := min(ranks, 64)
	for i := range count {
		for at := (traffic.Place{Rank: program.Rank(i * ranks / count)}); p(at, &s); at.Step++ {
			sum.Steps++
			for _, op := range s.Ops {
				if op.Kind == program.Send {
					sum.Messages, sum.Bytes = sum.Messages+1, sum.Bytes+op.Bytes
				}
			}
			s.Reset()
		}
	}
	all.add(sum, float64(ranks)/float64(count))
	return all
}

func computeCall(t units.Time, ranks int) call {
	c := patternCall("compute", func(at traffic.Place, s *program.Step) bool {
		s.Work.Compute = t
		return at.Step == 0
	}, ranks, 0)
	c.unproven = false
	return c
}

type goalStage struct{ *goal.Replay }

func (g goalStage) next(r program.Rank, _ *place, done []program.OpID, s *program.Step) bool {
	return g.Next(r, done, s)
}

func goalCall(schedule *goal.Schedule) call {
	c := call{name: "goal", times: 1, watches: true, unproven: true, newStage: func() stage { return goalStage{goal.NewReplay(schedule)} }}
	c.estimate.Steps = int64(len(schedule.Ops))
	c.estimate.Messages, c.estimate.Bytes = schedule.Traffic()
	return c
}
