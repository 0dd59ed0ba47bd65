package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// NewHypercube corrects the lowest dimension first, in one hop each; a fully connected machine has one.
// That order cannot deadlock in one lane.
func NewHypercube(m *topology.Machine) Router {
	r := &hypercube{m, m.Layout.Shape}
	if m.Damage.Intact() {
		return r
	}
	return NewDetour(m, r, true)
}

// NewStar returns the routing of a machine with one switch, where no route has a hop.
func NewStar(m *topology.Machine) Router { return star{&hypercube{m: m}} }

type star struct{ *hypercube }

// Name implements Router.
func (star) Name() string { return "star" }

type hypercube struct {
	m     *topology.Machine
	shape []int
}

// Name implements Router.
func (r *hypercube) Name() string { return r.m.Name + "_minimal" }

// Lanes implements Router.
func (*hypercube) Lanes() int { return 1 }

// Distance implements Router.
func (r *hypercube) Distance(from, to topology.Node) int {
	var hops [24]Hop
	return len(r.Route(hops[:0], from, to))
}

// Route implements Router.
func (r *hypercube) Route(hops []Hop, from, to topology.Node) []Hop {
	return r.cross(hops, r.m.Hosts[from].Switch, r.m.Hosts[to].Switch)
}

// Follow implements Course.
func (r *hypercube) Follow(hops []Hop, t Trip) ([]Hop, bool) {
	start := len(hops)
	hops = r.cross(hops, t.From, t.To)
	return hops, Works(r.m, hops[start:])
}

func (r *hypercube) cross(hops []Hop, at, to topology.Switch) []Hop {
	here, there := at, to
	stride, port := topology.Switch(1), topology.Switch(0)
	for dim := 0; here != there; dim++ {
		k := topology.Switch(r.shape[dim])
		if x, y := here%k, there%k; x != y {
			hops = append(hops, Hop{Link: r.m.First[at] + topology.Link(port+y)})
			at += (y - x) * stride
		}
		here, there, stride, port = here/k, there/k, stride*k, port+k
	}
	return hops
}
