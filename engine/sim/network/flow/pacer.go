package flow

import (
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/units"
)

const (
	// window merges events that differ only by rounding into one solve.
	window = units.Picosecond / 10

	// Work is counted in visits to a flow on a resource. A run may spend firstBudget, and budgetPerChange more for each change.
	firstBudget     = 1 << 23
	budgetPerChange = 32
	// The slack grows with the overrun of the budget and with the size of a solve, so that runs that are nearly affordable stay nearly exact.
	slackPerOverrun = 1e-9
	slackPerWork    = 5e-7
	// spread is how many times the mean slack any one flow may be given.
	spread = 8
)

// pacer decides when to solve. Ordinarily that is after the last event of each instant.
//
// When every flow affects every other, as in an alltoall posted all at once, that would take time
// quadratic in the flows. So once solving has cost more than a fixed amount per flow, changes are
// gathered: flows wait for their shares, or hold them after ending, for on average a small fraction
// of their own times. No link is ever overfilled, so the error is on the slow side.
type pacer struct {
	tolerance float64
	deadline  units.Time // no event after this is handled before solving; event.Never if rates are right
	budget    int
	spent     int64

	slack, widest float64    // the fraction allowed while over budget, and the most that was used
	changes, sum  float64    // the changes that wait, and the sum of the times until which each might
	latest        units.Time // that any of them may wait until
}

func newPacer(tolerance float64) pacer {
	return pacer{tolerance: tolerance, deadline: event.Never, latest: event.Never, budget: firstBudget}
}

// changed notes that a flow with a life of about that many ticks has begun or ended.
func (p *pacer) changed(now units.Time, life float64) {
	soon := min(now+window, units.MaxTime)
	p.budget += budgetPerChange
	if p.budget >= 0 || p.slack == 0 {
		p.deadline = min(p.deadline, soon)
		return
	}
	wait := float64(life * p.slack)
	p.changes, p.sum = p.changes+1, p.sum+float64(now)+wait
	p.latest = min(p.latest, now+duration(wait, 1.0/spread), units.MaxTime)
	p.deadline = max(min(p.latest, duration(p.sum, p.changes)), min(p.deadline, soon))
}

func (p *pacer) solved(work int) {
	if p.changes > 0 {
		p.widest = max(p.widest, p.slack)
	}
	p.deadline, p.latest, p.changes, p.sum = event.Never, event.Never, 0, 0
	p.spent += int64(work)
	p.budget -= work
	if p.budget < 0 {
		p.slack = min(float64(-p.budget)*slackPerOverrun, float64(work)*slackPerWork, p.tolerance)
	}
}

// Work returns a count that grows with the time spent solving.
func (p *pacer) Work() int64 { return p.spent }

// Slack returns the largest fraction of their times by which flows were allowed to run late, on average.
// It is 0 if every event was solved for.
func (p *pacer) Slack() float64 { return p.widest }
