package adaptive

import (
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// NewChoices implements routing.Chooser.
func (r *Router) NewChoices() routing.Choices { return &steering{Router: r, m: r.setup.Machine} }

// Steps implements routing.Choices.
func (s *steering) Steps(steps []routing.Step, at, to topology.Switch, p routing.Progress) []routing.Step {
	if p.Stage == routing.Rescued {
		return append(steps, s.rescue.step(s, at, to, p, s.lanes))
	}
	return appendWays(steps, s.rule, s, at, to, p)
}

func appendWays(steps []routing.Step, w ways, s *steering, at, to topology.Switch, p routing.Progress) []routing.Step {
	for turn, count := 0, 1; turn < count; turn++ {
		var step routing.Step
		step, count = w.way(s, at, to, p, turn)
		steps = append(steps, step)
	}
	return steps
}

// MayDivert implements routing.Choices.
func (s *steering) MayDivert(at, to topology.Switch, p routing.Progress) bool {
	return p.Stage == routing.Direct && s.diverter != nil && s.diverter.mayDivert(at, to, p)
}

// Diversions implements routing.Choices.
func (s *steering) Diversions(steps []routing.Step, at, via topology.Switch, p routing.Progress) []routing.Step {
	return s.diverter.diversions(steps, s, at, via, p.Begin(routing.ToVia))
}
