// Package routing chooses the links and lanes by which traffic crosses a machine.
package routing

import "github.com/toruscope/toruscope/engine/machine/topology"

// Lane is a virtual channel: one of the separate buffers of a link.
type Lane int32

// Hop is one link of a route, and the lane used on it.
type Hop struct {
	Link topology.Link
	Lane Lane
}

// Router gives the route between any two nodes. Routers are not changed by use, so runs may share one.
type Router interface {
	// Name returns the value of switch.router.name that selects this routing.
	Name() string
	// Lanes returns how many lanes a link's buffer is split into.
	Lanes() int
	// Route appends the links from the switch of one node to the switch of another.
	Route(hops []Hop, from, to topology.Node) []Hop
	// Distance returns the length of that route.
	Distance(from, to topology.Node) int
}

// SwitchRouter is a Router that also joins the switches that hold no nodes, as a subnet manager must.
type SwitchRouter interface {
	Router
	// Path appends the route between two working switches: that to the first node, if there is one.
	Path(hops []Hop, from, to topology.Switch) []Hop
}

// PipeRouter is the Router of a SimGrid platform.
type PipeRouter interface {
	Router
	// Pipes appends the whole route from a node to another or to itself, by index into Machine.Pipes, and says whether there is one.
	Pipes(hops []Hop, from, to topology.Node) ([]Hop, bool)
}

// Works reports whether a route uses no failed link.
func Works(m *topology.Machine, route []Hop) bool {
	for _, h := range route {
		if m.To[h.Link] == topology.NoSwitch {
			return false
		}
	}
	return true
}
