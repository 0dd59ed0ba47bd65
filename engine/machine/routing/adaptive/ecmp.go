package adaptive

import (
	"math/rand/v2"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// ECMP keeps each flow on one of the usual routing's equal paths, which a hash of the flow chooses.
// It is a routing.FlowRouter and a routing.Chooser.
type ECMP struct {
	routing.Router // the usual one, which a flow takes if a fault has cut all its equal paths
	setup          Setup
	ways           routing.Multipath
}

// NewECMP returns that routing. The usual one must be a routing.Multipath.
func NewECMP(s Setup) *ECMP { return &ECMP{s.Usual, s, routing.CourseOf(s.Usual).(routing.Multipath)} }

// Name implements routing.Router.
func (r *ECMP) Name() string { return r.setup.Name }

// PerSource says that the nodes of one switch have different routes.
func (*ECMP) PerSource() bool { return true }

// Route implements routing.Router. It is the route between two ranks that have the numbers of the nodes.
func (r *ECMP) Route(hops []routing.Hop, from, to topology.Node) []routing.Hop {
	return r.RouteFlow(hops, routing.Flow{From: topology.NIC(from), To: topology.NIC(to), Key: routing.FlowKey(int32(from), int32(to))})
}

// RouteFlow implements routing.FlowRouter. Each switch takes other bits of the hash, or else the flows that
// one level had sent the same way would stay together at the next.
func (r *ECMP) RouteFlow(hops []routing.Hop, f routing.Flow) []routing.Hop {
	m, start := r.setup.Machine, len(hops)
	from, to := m.Attachment(f.From), m.Attachment(f.To)
	var hash rand.PCG
	hash.Seed(r.setup.Seed, uint64(f.Key))
	for at, hop := from.Switch, (routing.Hop{}); at != to.Switch; {
		hop, _ = r.ways.Way(at, to.Switch, hop.Lane, int(hash.Uint64()>>34))
		if hops, at = append(hops, hop), m.To[hop.Link]; at == topology.NoSwitch {
			return r.Router.Route(hops[:start], from.Node, to.Node)
		}
	}
	return hops
}

// NewChoices implements routing.Chooser. The flows that take a detour have their Route, which the check follows too.
func (r *ECMP) NewChoices() routing.Choices {
	return workingChoices{newRouter(r.setup, equalWays{r.ways}, r.Lanes()).NewChoices(), r.setup.Machine}
}

// workingChoices leaves out the steps onto failed links.
type workingChoices struct {
	routing.Choices
	m *topology.Machine
}

func (c workingChoices) Steps(steps []routing.Step, at, to topology.Switch, p routing.Progress) []routing.Step {
	kept := len(steps)
	steps = c.Choices.Steps(steps, at, to, p)
	for _, step := range steps[kept:] {
		if c.m.To[step.Link] != topology.NoSwitch {
			steps[kept] = step
			kept++
		}
	}
	return steps[:kept]
}
