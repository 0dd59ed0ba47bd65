package platform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// assembler makes a Platform of the elements of a file.
type assembler struct {
	Platform
	*findings
	points    map[string]PointID
	links     map[string]LinkID
	routed    map[[2]PointID]bool
	backbones map[*Zone]Step
	joins     []func() // read the routes, once every name is known
}

func read(root *element, found *findings) *Platform {
	a := &assembler{findings: found, points: map[string]PointID{}, links: map[string]LinkID{}, routed: map[[2]PointID]bool{}, backbones: map[*Zone]Step{}}
	world := &Zone{}
	world.Point, a.Zones = a.AddPoint(Point{Zone: world}), []*Zone{world}
	a.fill(world, root)
	for _, join := range a.joins {
		if a.err == nil {
			join()
		}
	}
	if a.err == nil && !slices.ContainsFunc(a.Points, Point.IsHost) {
		a.err = diag.Errorf(root.at, "the platform has no <cluster> and no <host>")
	}
	return &a.Platform
}

// fill adds the children of an element to a zone.
func (a *assembler) fill(z *Zone, parent *element) {
	for _, e := range parent.children {
		if a.err != nil {
			return
		}
		switch r := a.reader(e); e.name {
		case "platform":
			a.fill(z, e)
			continue
		case "zone", "as":
			a.zone(z, r)
			continue
		case "cluster":
			a.cluster(z, r)
		case "host":
			a.addPoint(r, Point{Name: r.name("id"), In: z, Speed: r.speed()})
			r.take("core") // as in SimGrid, it places no ranks
			r.warnOfRest()
		case "router":
			a.addPoint(r, Point{Name: r.name("id"), In: z})
		case "link":
			a.link(r)
		case "backbone":
			a.backbones[z] = a.link(r)
		case "cabinet", "host_link":
			a.joinStar(z, r)
		case "route", "zoneroute", "asroute", "bypassroute", "bypasszoneroute", "bypassasroute":
			a.joins = append(a.joins, func() { a.route(z, r) })
		case "peer", "include":
			r.fail("<%s> is not supported", e.name).Advise("write out the hosts, links and routes that it stands for")
		}
		e.walk(a.leaveOut)
	}
}

func (a *assembler) zone(in *Zone, r *reader) {
	id, routing := r.name("id"), r.take("routing")
	kind, known := map[string]Routing{
		"": Full, "full": Full, "none": Full, "floyd": Floyd, "dijkstra": Dijkstra, "dijkstracache": Dijkstra, "cluster": Star,
	}[strings.ToLower(routing)]
	if !known {
		r.fail("the zone %q has routing=%q, which is not supported", id, routing).Advise("use Full, Floyd, Dijkstra, DijkstraCache or Cluster")
	}
	z := a.addZone(in, r, id, kind)
	a.fill(z, r.tag)
	if (kind == Floyd || kind == Dijkstra) && len(z.Members) > MaxSearched {
		r.fail("the zone %q has %d members, over the limit of %d for %s routing", id, len(z.Members), MaxSearched, routing).Advise("group them in clusters or zones")
	}
}

func (a *assembler) addZone(in *Zone, r *reader, name string, routing Routing) *Zone {
	z := &Zone{Routing: routing, Spokes: map[PointID]Spoke{}}
	z.Point = a.addPoint(r, Point{Name: name, In: in, Zone: z})
	a.Zones = append(a.Zones, z)
	return z
}

func (a *assembler) addPoint(r *reader, p Point) PointID {
	switch _, taken := a.points[p.Name]; {
	case a.err != nil:
	case taken:
		r.fail("the name %q is given twice", p.Name).Advise("hosts, routers and zones each need one of their own")
	case len(a.Points) > MaxPoints:
		r.fail("the platform has more hosts, routers and zones than the limit of %d", MaxPoints).Advise("shorten the radicals, or keep one <cluster>")
	}
	a.points[p.Name] = a.AddPoint(p)
	return a.points[p.Name]
}

func (a *assembler) addLink(r *reader, l Link) Step {
	switch _, taken := a.links[l.Name]; {
	case a.err != nil:
	case taken:
		r.fail("the link %q is declared twice", l.Name).Advise("rename one")
	case l.Bandwidth <= 0:
		r.fail("the link %q needs a bandwidth above 0", l.Name).Advise(`write one such as "10GBps"`)
	}
	step := a.AddLink(l)
	a.links[l.Name] = step.Link
	return step
}

func (a *assembler) link(r *reader) Step {
	l := Link{Name: r.name("id"), Policy: r.policy("sharing_policy", "SHARED")}
	_, l.Bandwidth = quantity(r, "bandwidth", units.ParseBandwidth)
	_, l.Latency = quantity(r, "latency", units.ParseTime)
	r.warnOfRest()
	return a.addLink(r, l)
}

// speed reads that of a host, in its first power state unless it names another.
func (r *reader) speed() units.Frequency {
	states := strings.Split(cmp.Or(r.take("speed"), r.take("power"), "1Gf"), ",")
	_, state := quantity(r, "pstate", units.ParseInt)
	if state < 0 || int(state) >= len(states) {
		r.fail("pstate=%d is not among the host's speeds", state).Advise("they count from 0")
		state = 0
	}
	return r.flops(states[state])
}

func (r *reader) policy(name, usual string) Policy {
	if r.attributes[name] == "" {
		r.attributes[name] = usual
	}
	switch r.choice(name, "SHARED", "SPLITDUPLEX", "FULLDUPLEX", "FATPIPE") {
	case "SHARED":
		return Shared
	case "FATPIPE":
		return FatPipe
	}
	return SplitDuplex
}
