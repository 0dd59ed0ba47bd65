package sim

import (
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// Outcome is what a run found.
type Outcome struct {
	Finish     []units.Time    // by rank
	MPI        network.Traffic // MPI messages and their payloads
	Wire       map[network.Name]network.Traffic
	Unreceived int64   // messages that no receive matched
	Slack      float64 // in the flow model, the fraction of its time by which a flow may have run late
	network.Loads
}

func (s *sim) outcome() *Outcome {
	o := &Outcome{
		Finish:     make([]units.Time, len(s.ranks)),
		MPI:        s.sent,
		Wire:       map[network.Name]network.Traffic{network.LogP: s.onLogP, network.InNode: s.inNodes},
		Unreceived: int64(s.messages.InUse()),
	}
	for i := range s.ranks {
		o.Finish[i] = s.ranks[i].clock
	}
	if s.fluid != nil {
		s.flowOutcome(o)
		return o
	}
	s.logp.Report(&o.Loads)
	for _, load := range []*network.Load{&o.Links, &o.Injected, &o.Ejected} {
		load.Queue = make([]float64, len(load.Bytes))
	}
	if s.pisces != nil {
		o.Wire[network.Pisces] = s.onOwn
		s.pisces.Report(&o.Loads)
	} else {
		s.nics.Report(&o.Loads)
	}
	return o
}
