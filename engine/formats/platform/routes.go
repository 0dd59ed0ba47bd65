package platform

import (
	"slices"
	"strings"
)

// route reads a <route>, a <zoneRoute> or a bypass.
func (a *assembler) route(z *Zone, r *reader) {
	bypass := strings.HasPrefix(r.tag.name, "bypass")
	var there Route
	there.From, there.FromGateway = a.end(z, r, "src", bypass)
	there.To, there.ToGateway = a.end(z, r, "dst", bypass)
	back := Route{From: there.To, To: there.From, FromGateway: there.ToGateway, ToGateway: there.FromGateway}
	for _, child := range r.tag.children {
		if child.name == "link_ctn" {
			step, returning := a.step(a.reader(child), "id")
			there.Steps, back.Steps = append(there.Steps, step), append(back.Steps, returning)
		}
	}
	slices.Reverse(back.Steps)
	switch symmetrical := r.choice("symmetrical", "YES", "NO") == "YES"; {
	case a.err != nil:
	case len(there.Steps) == 0:
		r.fail("the route from %q to %q has no <link_ctn>", a.Points[there.From].Name, a.Points[there.To].Name).Advise("list its links")
	case bypass: // SimGrid takes these one way only
		z.Bypasses = append(z.Bypasses, there)
	case z.Routing == Star && there.From == there.To:
		spoke := z.Spokes[there.From]
		spoke.Loopback = there.Steps
		z.Spokes[there.From] = spoke
	case z.Routing == Star:
		r.fail("a zone with Cluster routing has no routes between its members").Advise("use <host_link>, or Full routing")
	default:
		a.addRoute(z, r, there)
		if symmetrical && there.From != there.To {
			a.addRoute(z, r, back)
		}
	}
}

func (a *assembler) addRoute(z *Zone, r *reader, route Route) {
	ends := [2]PointID{route.From, route.To}
	if a.routed[ends] {
		r.fail("the route from %q to %q is given twice", a.Points[route.From].Name, a.Points[route.To].Name).
			Advise(`a route also leads back, unless it has symmetrical="NO"`)
	}
	a.routed[ends], z.Routes = true, append(z.Routes, route)
}

// end reads "src" or "dst", and its gateway.
func (a *assembler) end(z *Zone, r *reader, side string, anyDepth bool) (point, gateway PointID) {
	point = a.point(r, side)
	p := &a.Points[point]
	if a.err == nil && p.In != z && !anyDepth {
		r.fail("%s=%q is not a member of the zone that holds this route", side, p.Name).Advise("join zones with a <zoneRoute> and its gateways")
	}
	if p.Zone == nil {
		return point, point
	}
	gateway = a.point(r, "gw_"+side)
	inside := a.Points[gateway].In
	for inside != nil && inside != p.Zone {
		inside = a.Points[inside.Point].In
	}
	if a.err == nil && (inside == nil && !anyDepth || a.Points[gateway].Zone != nil) {
		r.fail("gw_%s=%q is not a host or a router of the zone %q", side, a.Points[gateway].Name, p.Name).Advise("name one that it holds")
	}
	return point, gateway
}

func (a *assembler) point(r *reader, attribute string) PointID {
	name := r.name(attribute)
	point, found := a.points[name]
	if !found {
		r.fail("%s=%q is not a host, a router or a zone of the platform", attribute, name).Advise("declare it, or check its spelling")
	}
	return point
}

// step reads the link that an attribute names. It also returns what a symmetrical route takes on its way back.
func (a *assembler) step(r *reader, attribute string) (there, back Step) {
	name, direction := r.name(attribute), r.choice("direction", "NONE", "UP", "DOWN")
	if link, found := a.links[name]; found {
		if a.Links[link].Policy == SplitDuplex && direction == "NONE" {
			r.fail("the link %q is SPLITDUPLEX, and no direction is given", name).Advise(`add direction="UP" or "DOWN"`)
		}
		there = Step{link, direction == "DOWN"}
		return there, there.Back()
	}
	// Each direction is also a link of its own name, which is the same both ways.
	for _, suffix := range []string{"_UP", "_DOWN"} {
		if link, found := a.links[strings.TrimSuffix(name, suffix)]; found && a.Links[link].Policy == SplitDuplex {
			there = Step{link, suffix == "_DOWN"}
			return there, there
		}
	}
	r.fail("the link %q is not declared", name).Advise("add a <link>, or check its spelling")
	return there, back
}
