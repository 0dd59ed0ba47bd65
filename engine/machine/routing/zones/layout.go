package zones

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/support/stable"
)

// layout guesses where a platform's links lie, so that they can be drawn. Links that follow each other on a route meet at a place.
// It begins with a place for each point and each end of a link, and merges them along the routes, but never two points,
// nor the two ends of a link. No time depends on it.
type layout struct {
	*platform.Platform
	merged []place             // by place: one that it has become part of, or itself. A point stays itself
	links  [][]platform.LinkID // by place: those that end there
	used   []bool              // by link
	names  map[place]string    // of some places that are no points
}

// place numbers the points, and after them the bottom and the top of each link.
type place int32

func (r *Router) layOut() *layout {
	places := len(r.Points) + 2*len(r.Links)
	l := &layout{r.Platform, make([]place, places), make([][]platform.LinkID, places), make([]bool, len(r.Links)), map[place]string{}}
	for p := range l.merged {
		if l.merged[p] = place(p); p >= len(r.Points) {
			l.links[p] = []platform.LinkID{platform.LinkID((p - len(r.Points)) / 2)}
		}
	}
	var routes []platform.Route
	for _, z := range r.Zones {
		routes = append(append(routes, z.Routes...), z.Bypasses...)
		if z.Routing == platform.Star {
			l.followSpokes(z)
		} else if c := r.zones[z].cluster; c != nil {
			routes = append(routes, c.cables...)
		}
	}
	// A short route leaves least doubt of where its links lie.
	stable.SortFunc(routes, func(a, b platform.Route) int { return cmp.Compare(len(a.Steps), len(b.Steps)) })
	for _, route := range routes {
		if route.FromGateway != route.ToGateway {
			l.follow(route.FromGateway, route.Steps, route.ToGateway)
		}
	}
	return l
}

// followSpokes leads the hosts of a star to its first router, or else to the zone's own point.
func (l *layout) followSpokes(z *platform.Zone) {
	hub := z.Point
	if i := slices.IndexFunc(z.Members, func(p platform.PointID) bool { return !l.Points[p].IsHost() }); i >= 0 {
		hub = z.Members[i]
	}
	for _, host := range z.Members {
		if spoke := z.Spokes[host]; spoke.Up != nil {
			l.follow(host, spoke.Up, hub)
			l.follow(hub, spoke.Down, host)
			before, _ := l.ends(spoke.Up[len(spoke.Up)-1].Link)
			l.names[before] = l.Points[z.Point].Name + " switch"
		}
	}
}

func (l *layout) follow(from platform.PointID, steps []platform.Step, to platform.PointID) {
	at := place(from)
	for _, step := range steps {
		if l.Links[step.Link].Internal {
			continue
		}
		near, far := l.ends(step.Link)
		turned := step.Down
		if l.Links[step.Link].Policy != platform.SplitDuplex && l.used[step.Link] { // its direction tells nothing
			turned = near != at && (far == at || near == place(to) || l.isPoint(near) && !l.isPoint(far))
		}
		if turned {
			near, far = far, near
		}
		l.merge(at, near)
		at, l.used[step.Link] = l.find(far), true
	}
	l.merge(at, place(to))
}

func (l *layout) isPoint(p place) bool { return int(p) < len(l.Points) }

// ends returns the places from which and to which a link leads up.
func (l *layout) ends(link platform.LinkID) (bottom, top place) {
	first := place(len(l.Points)) + 2*place(link)
	return l.find(first), l.find(first + 1)
}

func (l *layout) find(p place) place {
	for l.merged[p] != p {
		p = l.merged[p]
	}
	return p
}

func (l *layout) merge(kept, lost place) {
	if l.isPoint(lost) || !l.isPoint(kept) && len(l.links[lost]) > len(l.links[kept]) {
		kept, lost = lost, kept
	}
	if kept == lost || l.isPoint(lost) {
		return
	}
	fewer := l.links[lost]
	if len(l.links[kept]) < len(fewer) {
		fewer = l.links[kept]
	}
	for _, link := range fewer {
		if bottom, top := l.ends(link); bottom == kept && top == lost || bottom == lost && top == kept {
			return
		}
	}
	l.merged[lost], l.links[kept], l.links[lost] = kept, append(l.links[kept], l.links[lost]...), nil
}
