package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// The cables of the machines that are built by hand. A megabyte takes 1 ms on a plain one.
const (
	plainCable topology.Class = iota
	fastCable
	longCable
)

type cable struct {
	a, b  topology.Switch
	class topology.Class
}

// wired returns a machine of so many switches, with a node on each of the hosts.
func wired(switches int, cables []cable, hosts ...topology.Switch) *topology.Machine {
	m := &topology.Machine{Name: topology.File, First: []topology.Link{0}, Cables: []topology.Cable{
		plainCable: {Bandwidth: 1e9, Width: 1},
		fastCable:  {Bandwidth: 10e9, Width: 1},
		longCable:  {Bandwidth: 1e9, Width: 1, Latency: 3 * units.Microsecond},
	}}
	for s := range topology.Switch(switches) {
		for _, c := range cables {
			if c.a == s || c.b == s {
				m.To, m.Class = append(m.To, c.a+c.b-s), append(m.Class, c.class)
			}
		}
		m.First = append(m.First, topology.Link(len(m.To)))
	}
	for _, s := range hosts {
		m.Hosts = append(m.Hosts, topology.Host{Switch: s, Class: fastCable})
	}
	return m
}

// shortest takes a shortest path. It is a routing.SwitchRouter.
type shortest struct{ m *topology.Machine }

func (shortest) Name() string { return "shortest" }
func (shortest) Lanes() int   { return 2 }

func (r shortest) Distance(from, to topology.Node) int { return len(r.Route(nil, from, to)) }

func (r shortest) Route(hops []routing.Hop, from, to topology.Node) []routing.Hop {
	return r.Path(hops, r.m.Hosts[from].Switch, r.m.Hosts[to].Switch)
}

func (r shortest) Path(hops []routing.Hop, at, to topology.Switch) []routing.Hop {
	return r.choosing(hops, at, to, 0)
}

func (r shortest) choosing(hops []routing.Hop, at, to topology.Switch, choice uint32) []routing.Hop {
	for at != to {
		ways := r.ways(at, to)
		link := ways[choice%uint32(len(ways))]
		hops, at = append(hops, routing.Hop{Link: link}), r.m.To[link]
	}
	return hops
}

func (r shortest) ways(at, to topology.Switch) (links []topology.Link) {
	distance := r.m.Distances(to)
	for l := r.m.First[at]; l < r.m.First[at+1]; l++ {
		if distance[r.m.To[l]] < distance[at] {
			links = append(links, l)
		}
	}
	return links
}

// hashed is ECMP.
type hashed struct{ shortest }

func (r hashed) RouteFlow(hops []routing.Hop, f routing.Flow) []routing.Hop {
	return r.choosing(hops, r.m.Attachment(f.From).Switch, r.m.Attachment(f.To).Switch, f.Key)
}

// ugal sends a packet by way of the switch via, if the backlog of the direct link is more than twice that of the link there.
// With always, it is Valiant's routing.
type ugal struct {
	shortest
	via    topology.Switch
	always bool
	queues routing.Queues
}

func (ugal) Parts() int { return 30 }

func (r ugal) NewSteering(q routing.Queues) routing.Steering {
	r.queues = q
	return r
}

func (r ugal) Next(at topology.Switch, p *routing.Packet) routing.Hop {
	if p.Hops == 0 && (r.always || r.queues.Backlog(r.ways(at, p.Last)[0]) > 2*r.queues.Backlog(r.ways(at, r.via)[0])) {
		p.Via, p.State.Mark = r.via, 1
	}
	if p.Via != topology.NoSwitch {
		return routing.Hop{Link: r.ways(at, p.Via)[0]}
	}
	return routing.Hop{Link: r.ways(at, p.Last)[0], Lane: routing.Lane(p.State.Mark)}
}

// linkBytes adds up the uses of each arc, and the time that transfers owe to the latency of links.
type linkBytes struct {
	sim.NopObserver
	bytes   []units.Bytes
	latency units.Time
}

func (l *linkBytes) Used(u *network.Use) { l.bytes[u.Arc] += u.Bytes }

func (l *linkBytes) Arrived(t *sim.Transfer) {
	for _, part := range t.Parts {
		if part.Cause == "switch.link.latency" && t.Leg == sim.Data {
			l.latency += part.Time
		}
	}
}

// handRun is a run on a machine that was built by hand.
type handRun struct {
	*sim.Outcome
	name        string
	sharesLinks bool
	ms          float64
	linkLatency units.Time
}

// onEachModel has each pair of ranks send a megabyte, under each model and each of the defaults.
// It checks that an observer changes no time, and is told of every byte.
func onEachModel(t *testing.T, m *topology.Machine, router routing.Router, nodeOf []topology.Node, pairs [][2]int, check func(handRun)) {
	t.Helper()
	const keys = `switch.link.bandwidth = 1GB/s
switch.link.latency = 100ns
node.nic.injection.bandwidth = 10GB/s
node.nic.injection.latency = 100ns
node.nic.ejection.latency = 100ns`
	messages := func() script {
		s := make(script, len(nodeOf))
		for r := range s {
			s[r] = [][]program.Op{nil}
		}
		for _, p := range pairs {
			s[p[0]][0], s[p[1]][0] = append(s[p[0]][0], send(p[1], 1e6)), append(s[p[1]][0], recv(p[0]))
		}
		return s
	}
	for _, model := range sim.Models() {
		for _, defaults := range []string{"bare", "realistic"} {
			in := setUp(t, keys, "switch.name="+string(model.Name), "defaults="+defaults)
			in.Machine, in.Router, in.NodeOf, in.Jobs[0].Ranks = m, router, nodeOf, len(nodeOf)
			plain, seen := run(t, in, messages()), &linkBytes{bytes: make([]units.Bytes, m.Arcs())}
			in.Observers = []sim.Observer{seen}
			o, name := run(t, in, messages()), fmt.Sprint(model.Name, ", ", defaults)
			if !slices.Equal(o.Finish, plain.Finish) || !slices.Equal(seen.bytes, slices.Concat(plain.Links.Bytes, plain.Injected.Bytes, plain.Ejected.Bytes)) {
				t.Errorf("%s: observed, it ends at %v with the uses %v; unobserved, at %v with %+v", name, o.Finish, seen.bytes, plain.Finish, plain.Loads)
			}
			check(handRun{o, name, model.SharesLinks, slices.Max(o.Finish).Seconds() * 1e3, seen.latency})
		}
	}
}

func megabytes(b units.Bytes) float64 { return math.Round(float64(b)/1e5) / 10 }

func TestEachRankOfANodeHasItsOwnRail(t *testing.T) {
	// Two nodes, with a NIC each on the rail 0-1 and on the rail 2-3.
	m := wired(4, []cable{{0, 1, plainCable}, {2, 3, plainCable}}, 0, 1)
	m.MoreNICs = []topology.Attachment{{Node: 0, Host: topology.Host{Switch: 2}}, {Node: 1, Host: topology.Host{Switch: 3}}}
	onEachModel(t, m, shortest{m}, []topology.Node{0, 0, 1, 1}, [][2]int{{0, 2}, {1, 3}}, func(r handRun) {
		if r.ms < 1 || r.ms > 1.1 || megabytes(r.Links.Bytes[0]) != 1 || megabytes(r.Links.Bytes[2]) != 1 || megabytes(r.Injected.Bytes[2]) != 1 || megabytes(r.Ejected.Bytes[3]) != 1 {
			t.Errorf("%s: %g ms, with %+v", r.name, r.ms, r.Loads)
		}
	})
}

func TestLinksInsideANodeCarryItsOwnMessages(t *testing.T) {
	// One node of three GPUs round switch 3. Rank 3 shares the first GPU with rank 0, and reaches it through memory.
	m := wired(4, []cable{{0, 3, plainCable}, {1, 3, plainCable}, {2, 3, longCable}}, 0)
	m.MoreNICs = []topology.Attachment{{Host: topology.Host{Switch: 1, Class: fastCable}}, {Host: topology.Host{Switch: 2, Class: fastCable}}}
	m.Owner = make([]topology.Node, 4)
	onEachModel(t, m, shortest{m}, make([]topology.Node, 4), [][2]int{{0, 1}, {0, 2}, {3, 0}}, func(r handRun) {
		if megabytes(r.Links.Bytes[0]) != 2 || megabytes(r.Wire[network.InNode].Bytes) != 1 {
			t.Errorf("%s: the links carry %v, and memory %v", r.name, r.Links.Bytes, r.Wire[network.InNode])
		}
		if r.sharesLinks && (r.ms < 2 || r.ms > 2.2 || r.linkLatency != 3300*units.Nanosecond) {
			t.Errorf("%s: %g ms, with %v on links", r.name, r.ms, r.linkLatency)
		}
	})
}

func TestARouteFollowsTheKeyOfItsFlow(t *testing.T) {
	// Two nodes, and two ways between them. All the flows have the same NICs.
	m := wired(4, []cable{{0, 2, plainCable}, {0, 3, plainCable}, {2, 1, plainCable}, {3, 1, plainCable}}, 0, 1)
	const flows = 16
	var pairs [][2]int
	for i := range flows {
		pairs = append(pairs, [2]int{i, flows + i})
	}
	nodeOf := append(make([]topology.Node, flows), slices.Repeat([]topology.Node{1}, flows)...)
	onEachModel(t, m, hashed{shortest{m}}, nodeOf, pairs, func(r handRun) {
		a, b := megabytes(r.Links.Bytes[0]), megabytes(r.Links.Bytes[1])
		if a+b != flows || a != math.Round(a) || min(a, b) < 3 || r.sharesLinks && r.ms < max(a, b) {
			t.Errorf("%s: the two ways carry %g and %g MB in %g ms", r.name, a, b, r.ms)
		}
	})
}

func TestAHopFollowsTheQueues(t *testing.T) {
	m := wired(3, []cable{{0, 1, plainCable}, {0, 2, plainCable}, {2, 1, plainCable}}, 0, 1)
	onEachModel(t, m, ugal{shortest: shortest{m}, via: 2}, []topology.Node{0, 1}, [][2]int{{0, 1}}, func(r handRun) {
		if around := megabytes(r.Links.Bytes[1]); r.sharesLinks && (around < 0.3 || around > 0.5 || r.ms > 0.75) || !r.sharesLinks && around != 0 {
			t.Errorf("%s: the links carry %v in %g ms", r.name, r.Links.Bytes, r.ms)
		}
	})
}

func TestAPacketPassesItsLastSwitchOnItsWayToAnother(t *testing.T) {
	m := wired(3, []cable{{0, 1, plainCable}, {1, 2, plainCable}}, 0, 1)
	onEachModel(t, m, ugal{shortest: shortest{m}, via: 2, always: true}, []topology.Node{0, 1}, [][2]int{{0, 1}}, func(r handRun) {
		if r.sharesLinks && (megabytes(r.Links.Bytes[2]) != 1 || megabytes(r.Links.Bytes[3]) != 1 || r.linkLatency != 300*units.Nanosecond) {
			t.Errorf("%s: the links carry %v, and their latency is %v", r.name, r.Links.Bytes, r.linkLatency)
		}
	})
}
