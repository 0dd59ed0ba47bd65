// Package zones makes a machine and its routing of a SimGrid platform. A platform is a tree of zones. Each knows
// the routes between its own members, and a route between two hosts is put together from those of the zones on the way.
package zones

import (
	"slices"

	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// Name is that of the routing.
const Name = "platform"

// usualLoopback is SimGrid's way from a host to itself, where a platform gives none.
const usualLoopback units.Bandwidth = 10e9

// Router implements routing.PipeRouter.
type Router struct {
	*platform.Platform
	machine  *topology.Machine
	zones    map[*platform.Zone]*zone
	loopback platform.Step

	hosts []platform.PointID // by node
	arcs  []arcs             // by link of the platform
}

// Builder returns the machine and the routing that the text of a config describes.
type Builder func(config string) (*topology.Machine, routing.Router, error)

// New returns the machine of a platform, which it takes over, and its routing.
func New(p *platform.Platform, build Builder) (*topology.Machine, *Router, error) {
	r := &Router{Platform: p, zones: map[*platform.Zone]*zone{}}
	r.loopback = p.AddLink(platform.Link{Name: "loopback", Bandwidth: usualLoopback, Policy: platform.FatPipe, Internal: true})
	for _, z := range p.Zones {
		var err error
		if r.zones[z], err = newZone(p, z, build); err != nil {
			return nil, nil, err
		}
	}
	err := r.buildMachine(r.layOut())
	return r.machine, r, err
}

// Name implements routing.Router.
func (*Router) Name() string { return Name }

// Lanes implements routing.Router.
func (*Router) Lanes() int { return 1 }

// Route implements routing.Router. It gives those pipes of a route that are links of the machine.
func (r *Router) Route(hops []routing.Hop, from, to topology.Node) []routing.Hop {
	start := len(hops)
	hops, _ = r.Pipes(hops, from, to)
	drawn := slices.DeleteFunc(hops[start:], func(h routing.Hop) bool { return int(h.Link) >= r.machine.Links() })
	return hops[:start+len(drawn)]
}

// Distance implements routing.Router.
func (r *Router) Distance(from, to topology.Node) int { return len(r.Route(nil, from, to)) }

// Pipes implements routing.PipeRouter.
func (r *Router) Pipes(hops []routing.Hop, from, to topology.Node) ([]routing.Hop, bool) {
	var room [32]platform.Step
	steps, found := r.between(room[:0], r.hosts[from], r.hosts[to], 0)
	if !found {
		return hops, false
	}
	at := r.machine.Hosts[from].Switch
	for _, step := range steps {
		a := &r.arcs[step.Link]
		link := a.up
		// The two directions of any other link are one pipe, so take the one that leads on from here.
		if free := r.Links[step.Link].Policy != platform.SplitDuplex; free && at == a.top || step.Down && (!free || at != a.bottom) {
			link = a.down
		}
		if hops = append(hops, routing.Hop{Link: link}); int(link) < r.machine.Links() {
			at = r.machine.To[link]
		}
	}
	return hops, true
}
