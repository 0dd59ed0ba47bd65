package adaptive

import (
	"math/rand/v2"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// ECMP keeps each flow on one of several equal paths, which a hash of the flow chooses.
// It is a routing.FlowRouter and a routing.Chooser.
type ECMP struct {
	setup Setup
	ways  ways // which need no steering
	lanes int
}

// NewECMP hashes over the equal ways of the usual routing, if that is a routing.Multipath that faults have
// left a way for every pair of nodes. Otherwise it hashes over all shortest paths, and s.Usual may be nil.
func NewECMP(s Setup) (*ECMP, error) {
	_, detours := s.Usual.(*routing.Detour)
	if w, ok := routing.CourseOf(s.Usual).(routing.Multipath); ok && !detours {
		return &ECMP{s, equalWays{w}, w.Lanes()}, nil
	}
	w, err := newShortest(s.Machine)
	if err != nil {
		return nil, err
	}
	return &ECMP{s, w, w.lanes}, nil
}

// Name implements routing.Router.
func (r *ECMP) Name() string { return r.setup.Name }

// Lanes implements routing.Router.
func (r *ECMP) Lanes() int { return r.lanes }

// PerSource says that the nodes of one switch have different routes.
func (*ECMP) PerSource() bool { return true }

// Route implements routing.Router. It is the route between two ranks that have the numbers of the nodes.
func (r *ECMP) Route(hops []routing.Hop, from, to topology.Node) []routing.Hop {
	return r.RouteFlow(hops, routing.Flow{From: topology.NIC(from), To: topology.NIC(to), Key: routing.FlowKey(int32(from), int32(to))})
}

// Distance implements routing.Router.
func (r *ECMP) Distance(from, to topology.Node) int {
	var hops [16]routing.Hop
	return len(r.Route(hops[:0], from, to))
}

// RouteFlow implements routing.FlowRouter. Each switch takes other bits of the hash, or else the flows that
// one level had sent the same way would stay together at the next.
func (r *ECMP) RouteFlow(hops []routing.Hop, f routing.Flow) []routing.Hop {
	m := r.setup.Machine
	var hash rand.PCG
	var step routing.Step
	hash.Seed(r.setup.Seed, uint64(f.Key))
	for at, to := m.Attachment(f.From).Switch, m.Attachment(f.To).Switch; at != to; at = m.To[step.Link] {
		step, _ = r.ways.way(nil, at, to, step.Progress, int(hash.Uint64()>>34))
		hops = append(hops, step.Hop)
	}
	return hops
}

// NewChoices implements routing.Chooser.
func (r *ECMP) NewChoices() routing.Choices { return ecmpChoices{r.ways} }

type ecmpChoices struct{ ways }

func (c ecmpChoices) Steps(steps []routing.Step, at, to topology.Switch, p routing.Progress) []routing.Step {
	return appendWays(steps, c.ways, nil, at, to, p)
}

func (ecmpChoices) MayDivert(_, _ topology.Switch, _ routing.Progress) bool { return false }

func (ecmpChoices) Diversions(steps []routing.Step, _, _ topology.Switch, _ routing.Progress) []routing.Step {
	return steps
}
