package zones

import (
	"slices"

	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// cluster is a torus, a fat tree or a dragonfly inside a platform. The same machine on its own supplies its links and routes.
type cluster struct {
	*platform.Zone
	machine *topology.Machine
	router  routing.Router

	links    []platform.Step   // by link of the machine
	limiters [][]platform.Step // by switch: one or none
	cables   []platform.Route  // each once, for the layout
}

// newCluster adds the switches and links of a cluster to its platform, and its hosts' cables to their spokes.
func newCluster(p *platform.Platform, z *platform.Zone, build Builder) (*cluster, error) {
	m, router, err := build(z.Cluster.Config)
	if err != nil {
		return nil, err
	}
	c := &cluster{Zone: z, machine: m, router: routing.AsSimGrid(router), links: make([]platform.Step, m.Links())}
	limiter := func() []platform.Step {
		if z.Cluster.Limiter == 0 {
			return nil
		}
		return []platform.Step{p.AddLink(platform.Link{Bandwidth: z.Cluster.Limiter, Internal: true})}
	}
	cable := func(from, to platform.PointID, bandwidth units.Bandwidth) platform.Step {
		up := p.AddLink(platform.Link{Bandwidth: bandwidth, Latency: z.Cluster.Latency, Policy: z.Cluster.Policy})
		c.cables = append(c.cables, platform.Route{FromGateway: from, ToGateway: to, Steps: []platform.Step{up}})
		return up
	}

	points := make([]platform.PointID, m.Switches())
	for s := range topology.Switch(m.Switches()) {
		if first, end := m.NodesOf(s); first < end && z.Cluster.HostsAreSwitches {
			points[s] = z.Members[first]
		} else {
			points[s] = p.AddPoint(platform.Point{Name: p.Points[z.Point].Name + " " + m.SwitchName(s)})
		}
		c.limiters = append(c.limiters, limiter())
	}
	for l := range topology.Link(m.Links()) {
		if from := m.From(l); m.To[l] > from {
			c.links[l] = cable(points[from], points[m.To[l]], m.Cable(l).Bandwidth)
			c.links[m.Reverse(l)] = c.links[l].Back()
		}
	}
	for n, host := range m.Hosts {
		if point := z.Members[n]; point != points[host.Switch] {
			up, own, spoke := cable(point, points[host.Switch], m.Cables[host.Class].Bandwidth), limiter(), z.Spokes[point]
			spoke.Up, spoke.Down = slices.Concat(own, []platform.Step{up}), slices.Concat([]platform.Step{up.Back()}, own)
			z.Spokes[point] = spoke
		}
	}
	return c, nil
}

// route appends the steps between two hosts. One that has no loopback and no cable reaches itself by the usual loopback.
func (c *cluster) route(steps []platform.Step, from, to platform.PointID, usual platform.Step) []platform.Step {
	source := c.Spokes[from]
	switch {
	case from == to && source.Loopback != nil:
		return append(steps, source.Loopback...)
	case from == to && source.Up == nil:
		return append(steps, usual)
	}
	first := c.Members[0] // the others follow it
	src, dst := topology.Node(from-first), topology.Node(to-first)
	steps = append(steps, source.Up...)
	for _, hop := range c.router.Route(nil, src, dst) {
		steps = append(append(steps, c.limiters[c.machine.From(hop.Link)]...), c.links[hop.Link])
	}
	return append(append(steps, c.limiters[c.machine.Hosts[dst].Switch]...), c.Spokes[to].Down...)
}
