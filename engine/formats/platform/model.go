package platform

import "github.com/toruscope/toruscope/engine/units"

// Platform is all of a platform file: its points and links, and the zones whose routes join them.
type Platform struct {
	Points []Point // in the order of the file
	Links  []Link
	Zones  []*Zone // the first holds all the others
}

// PointID is an index into Platform.Points.
type PointID int32

// Point is what a route can start or end at: a host, a router or a zone.
type Point struct {
	Name  string
	In    *Zone           // nil for the outermost zone
	Zone  *Zone           // the zone that it stands for, or nil
	Speed units.Frequency // of a host, in flops; 0 for other points
}

// IsHost says whether ranks can run on the point.
func (p Point) IsHost() bool { return p.Speed > 0 }

// LinkID is an index into Platform.Links.
type LinkID int32

// Link is a bandwidth and a latency. A platform does not say where its links lie, only which routes use them.
type Link struct {
	Name      string
	Bandwidth units.Bandwidth
	Latency   units.Time
	Policy    Policy
	Internal  bool // it is a loopback or a limiter, and no cable
}

// Policy says who shares a link's bandwidth.
type Policy uint8

// The policies.
const (
	Shared      Policy = iota // all flows, in both directions
	SplitDuplex               // the flows of one direction
	FatPipe                   // none: each has it all
)

// Step is a link on a route. Only a SplitDuplex link tells its directions apart.
type Step struct {
	Link LinkID
	Down bool
}

// Route leads one way between two members of a zone. The gateway of a host or a router is itself.
type Route struct {
	From, To               PointID
	FromGateway, ToGateway PointID
	Steps                  []Step
}

// Routing is how a zone joins its members.
type Routing uint8

// The routings.
const (
	Full     Routing = iota // by its Routes alone
	Floyd                   // by chains of them with the fewest links
	Dijkstra                // likewise, but ties fall otherwise
	Star                    // by the Up of one member's Spoke and the Down of another's
	Regular                 // as its Cluster does
)

// Zone is a <zone> or a <cluster>.
type Zone struct {
	Point   PointID
	Routing Routing
	Members []PointID

	Routes   []Route
	Bypasses []Route // which win over all other routes, and may join zones at any depth
	Spokes   map[PointID]Spoke
	Cluster  *Cluster
}

// Spoke is a member's way to the middle of a Star, the way back, and the way to itself if it has one.
type Spoke struct{ Up, Down, Loopback []Step }

// Cluster is a torus, a fat tree or a dragonfly. Its hosts are the members of its zone, whose Spokes hold their loopbacks.
type Cluster struct {
	Config           string // of the same machine on its own
	Latency          units.Time
	Policy           Policy
	Limiter          units.Bandwidth // of each host and switch, or 0
	HostsAreSwitches bool
}

// AddPoint adds a member to a zone.
func (p *Platform) AddPoint(point Point) PointID {
	id := PointID(len(p.Points))
	p.Points = append(p.Points, point)
	if point.In != nil {
		point.In.Members = append(point.In.Members, id)
	}
	return id
}

// AddLink adds a link, and returns the step up it.
func (p *Platform) AddLink(link Link) Step {
	p.Links = append(p.Links, link)
	return Step{Link: LinkID(len(p.Links) - 1)}
}

// Back returns the step in the other direction.
func (s Step) Back() Step { return Step{s.Link, !s.Down} }
