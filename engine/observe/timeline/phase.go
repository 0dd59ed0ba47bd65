package timeline

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Phase is an index into a list of the names of phases.
type Phase uint8

// Unnamed is the name of the steps that a workload leaves without one.
const Unnamed = "communicate"

// PhaseName returns the name of a step's phase.
func PhaseName(s *program.Step) string {
	if s.Phase == "" {
		return Unnamed
	}
	return s.Phase
}

// maxPhases is far more than a reader can tell apart.
const maxPhases = 100

// phases numbers the names of phases in the order in which they first appear.
type phases struct {
	names []string
	index map[string]Phase
	last  Phase // steps come in long runs of one phase
}

// of returns the phase of a step. Past a limit, all further names share the last phase.
func (p *phases) of(s *program.Step, limit int) Phase {
	name := PhaseName(s)
	if len(p.names) > 0 && p.names[p.last] == name {
		return p.last
	}
	phase, known := p.index[name]
	switch {
	case known:
	case len(p.names) < limit:
		if p.index == nil {
			p.index = map[string]Phase{}
		}
		phase = Phase(len(p.names))
		p.names = append(p.names, name)
		p.index[name] = phase
	default:
		phase, p.names[limit-1] = Phase(limit-1), "other phases"
	}
	p.last = phase
	return phase
}

// rankPhases follows the phase of every rank, and not just of those in a window,
// so that each window of a run gives a phase the same number.
type rankPhases struct {
	phases
	current   []Phase // by rank
	lastBegun [maxPhases]units.Time
	tookTime  [maxPhases]bool
}

// begin returns the phase of a step that begins.
func (p *rankPhases) begin(at units.Time, s *program.Step) Phase {
	phase := p.of(s, maxPhases)
	p.lastBegun[phase] = max(p.lastBegun[phase], at)
	return phase
}

// spend returns the phase in which a rank has just spent some time.
func (p *rankPhases) spend(r program.Rank) Phase {
	p.tookTime[p.current[r]] = true
	return p.current[r]
}

// renumber drops the phases that took no time, orders the rest by their last steps, and returns their names.
// First steps would mislead: a rank with no part in the middle of an algorithm goes straight to its final phase.
func (p *rankPhases) renumber(t *Timeline) (names []string) {
	var order []int
	for phase := range p.names {
		if p.tookTime[phase] {
			order = append(order, phase)
		}
	}
	stable.SortFunc(order, func(a, b int) int { return cmp.Compare(p.lastBegun[a], p.lastBegun[b]) })
	var renumbered [maxPhases]Phase
	for i, phase := range order {
		names = append(names, p.names[phase])
		renumbered[phase] = Phase(i)
	}
	for row, spans := range t.Rows {
		for i := range spans {
			spans[i].Phase = renumbered[spans[i].Phase]
		}
		for i, strand := range t.Strands[row] {
			t.Strands[row][i].Phase = renumbered[strand.Phase]
		}
	}
	return names
}
