package zones

import (
	"slices"

	"github.com/toruscope/toruscope/engine/formats/platform"
)

// Bypasses can send a route round in circles, and nested zones can multiply its length. Past these limits there is no route.
const (
	maxDepth = 256
	maxSteps = 1 << 14
)

type pair [2]platform.PointID

// zone is a platform.Zone, ready for routing.
type zone struct {
	*platform.Zone
	routes, bypasses map[pair]*platform.Route
	shortest         *shortest // under Floyd and Dijkstra
	cluster          *cluster  // under Regular
}

func newZone(p *platform.Platform, of *platform.Zone, build Builder) (z *zone, err error) {
	z = &zone{Zone: of, routes: byEnds(of.Routes), bypasses: byEnds(of.Bypasses)}
	switch of.Routing {
	case platform.Floyd:
		z.shortest = floyd(of)
	case platform.Dijkstra:
		z.shortest = dijkstra(of)
	case platform.Regular:
		z.cluster, err = newCluster(p, of, build)
	}
	return z, err
}

func byEnds(routes []platform.Route) map[pair]*platform.Route {
	index := make(map[pair]*platform.Route, len(routes))
	for i := range routes {
		index[pair{routes[i].From, routes[i].To}] = &routes[i]
	}
	return index
}

// between appends the route between two hosts or routers, and says whether there is one.
func (r *Router) between(steps []platform.Step, from, to platform.PointID, depth int) ([]platform.Step, bool) {
	if depth > maxDepth || len(steps) > maxSteps {
		return steps, false
	}
	var fromRoom, toRoom [8]platform.PointID
	above, below := r.lineage(fromRoom[:0], from), r.lineage(toRoom[:0], to)
	for len(above) > 1 && len(below) > 1 && above[len(above)-1] == below[len(below)-1] {
		above, below = above[:len(above)-1], below[:len(below)-1]
	}
	// Those two are members of the innermost zone that holds both ends.
	first, last := above[len(above)-1], below[len(below)-1]
	z := r.zones[r.Points[first].In]

	var room [16]*platform.Route
	chain := room[:0]
	switch bypass, direct := z.bypass(above, below), z.routes[pair{first, last}]; {
	case bypass != nil:
		chain = append(chain, bypass)
	case z.Routing == platform.Star:
		return r.throughStar(steps, z, from, to), first == from && last == to
	case z.Routing == platform.Regular:
		return z.cluster.route(steps, from, to, r.loopback), true
	case direct != nil && (z.shortest == nil || from == to):
		chain = append(chain, direct)
	case from == to:
		return append(steps, r.loopback), true
	case z.shortest != nil:
		chain = z.shortest.chain(chain, first, last)
	}

	at, found := from, len(chain) > 0
	for _, route := range chain {
		if found && at != route.FromGateway {
			steps, found = r.between(steps, at, route.FromGateway, depth+1)
		}
		steps, at = append(steps, route.Steps...), route.ToGateway
	}
	if found && at != to {
		return r.between(steps, at, to, depth+1)
	}
	return steps, found
}

// lineage appends a point and the zones that hold it, from the inside out, but for the outermost.
func (r *Router) lineage(points []platform.PointID, p platform.PointID) []platform.PointID {
	for ; r.Points[p].In != nil; p = r.Points[p].In.Point {
		points = append(points, p)
	}
	return points
}

// bypass returns the one that joins the innermost points of two lineages, or nil.
func (z *zone) bypass(from, to []platform.PointID) *platform.Route {
	if len(z.bypasses) == 0 {
		return nil
	}
	for outer := range max(len(from), len(to)) {
		for inner := range outer + 1 {
			for _, at := range [][2]int{{inner, outer}, {outer, inner}} {
				if at[0] < len(from) && at[1] < len(to) && z.bypasses[pair{from[at[0]], to[at[1]]}] != nil {
					return z.bypasses[pair{from[at[0]], to[at[1]]}]
				}
			}
		}
	}
	return nil
}

// throughStar appends the way up from one member and down to another. What the two have in common is crossed once.
func (r *Router) throughStar(steps []platform.Step, z *zone, from, to platform.PointID) []platform.Step {
	source := z.Spokes[from]
	if from == to && source.Loopback != nil {
		return append(steps, source.Loopback...)
	}
	steps = append(steps, source.Up...)
	for _, step := range z.Spokes[to].Down {
		oneWay := r.Links[step.Link].Policy == platform.SplitDuplex
		if !slices.Contains(source.Up, step) && (oneWay || !slices.Contains(source.Up, step.Back())) {
			steps = append(steps, step)
		}
	}
	return steps
}
