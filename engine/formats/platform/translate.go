package platform

import (
	"cmp"
	"fmt"

	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// cluster is a <cluster> on its way to being a config.
type cluster struct {
	*reader
	writer

	kind             string // of topology
	needed           int    // the hosts that it has room for
	hostsAreSwitches bool
}

func newCluster(r *reader) *cluster { return &cluster{reader: r} }

// translate returns the text of the config.
func (c *cluster) translate() string {
	_, hosts := c.radical()
	limiter := c.bandwidth("limiter_link")
	c.model()

	kind, needed := c.choice("topology", "FLAT", "TORUS", "FAT_TREE", "DRAGONFLY"), hosts
	hostsAreSwitches := kind == "TORUS"
	switch kind {
	case "FLAT":
		c.set("topology.name", "star", "")
		c.set("topology.concentration", fmt.Sprint(hosts), "")
	case "TORUS":
		needed = c.torus()
	case "FAT_TREE":
		needed, hostsAreSwitches = c.fatTree()
	case "DRAGONFLY":
		needed = c.dragonfly()
	}
	c.kind, c.needed, c.hostsAreSwitches = kind, needed, hostsAreSwitches
	if hosts < needed {
		c.fail("radical names %d hosts, and the topology has %d", hosts, needed).Advise(`write radical="0-%d"`, needed-1)
	} else if hosts > needed {
		c.warnAt(c.tag.at, "radical names %d hosts, and the topology has room for only the first %d", hosts, needed)
	}
	c.gap()

	bandwidth, latency := c.links()
	if kind == "FLAT" {
		c.backbone(latency)
	} else {
		c.set("switch.xbar.bandwidth", limiter, "limiter_link, at each router")
	}
	if !hostsAreSwitches {
		c.set("node.nic.total_bandwidth", limiter, "limiter_link, at each host")
	}
	c.gap()
	c.loopback(kind != "TORUS", hostsAreSwitches, bandwidth, latency)
	c.host()
	return c.text()
}

func (c *cluster) torus() (hosts int) {
	p := c.parameters("4,4,4", func(p [][]int) bool { return len(p) == 1 })
	if p == nil {
		return 0
	}
	c.set("topology.name", "torus", "")
	c.set("topology.geometry", list(p[0]...), "")
	c.set("switch.router.ties", "simgrid", "which way to go half-way round a ring")
	return product(p[0]...)
}

func (c *cluster) fatTree() (hosts int, hostsAreSwitches bool) {
	p := c.parameters("2;4,4;1,2;1,2", func(p [][]int) bool {
		return len(p) == 4 && len(p[0]) == 1 && len(p[1]) == p[0][0] && len(p[2]) == p[0][0] && len(p[3]) == p[0][0]
	})
	if p == nil {
		return 0, false
	}
	c.set("topology.name", "fat_tree", "")
	c.set("topology.down", list(p[1]...), "children of a switch, lowest level first")
	c.set("topology.up", list(p[2]...), "parents of each child")
	c.set("topology.parallel", list(p[3]...), "cables between such a pair")
	return product(p[1]...), p[2][0]*p[3][0] > 1
}

func (c *cluster) dragonfly() (hosts int) {
	p := c.parameters("3,4;2,2;4,1;2", func(p [][]int) bool {
		return len(p) == 4 && len(p[0]) == 2 && len(p[1]) == 2 && len(p[2]) == 2 && len(p[3]) == 1
	})
	if p == nil {
		return 0
	}
	groups, chassis, routers, each := p[0], p[1], p[2], p[3][0]
	c.set("topology.name", "dragonfly", "")
	c.set("topology.geometry", list(routers[0], chassis[0], groups[0]), "routers in a chassis, chassis in a group, groups")
	c.set("topology.redundant", list(routers[1], chassis[1], groups[1]), "cables in a link of each kind")
	c.set("topology.concentration", fmt.Sprint(each), "")
	return product(routers[0], chassis[0], groups[0], each)
}

func (c *cluster) links() (bandwidth string, latency units.Time) {
	bandwidth = c.bandwidth("bw")
	text, latency := quantity(c.reader, "lat", units.ParseTime)
	if bandwidth == "" || text == "" {
		c.fail("the <cluster> needs a bandwidth above 0 and a latency").Advise(`give both, as in bw="10GBps" lat="1us"`)
	}
	c.set("switch.link.bandwidth", bandwidth, "")
	c.set("switch.link.latency", text, "")
	policy := c.choice("sharing_policy", "SPLITDUPLEX", "FULLDUPLEX", "SHARED", "FATPIPE")
	if policy == "SHARED" || policy == "FATPIPE" {
		c.set("switch.flow.duplex", "half", "both directions share a link")
	}
	if policy == "FATPIPE" {
		c.warnAt(c.tag.at, "sharing_policy FATPIPE acts as SHARED, as it does in SimGrid's clusters")
	}
	return bandwidth, latency
}

// backbone makes the one link that all of a flat cluster's traffic crosses the budget of its one switch,
// or, if flows do not share it, a limit on each.
func (c *cluster) backbone(linkLatency units.Time) {
	bandwidth := c.bandwidth("bb_bw")
	if c.choice("bb_sharing_policy", "SHARED", "FATPIPE") == "SHARED" {
		c.set("switch.xbar.bandwidth", bandwidth, "the backbone")
	} else {
		c.set("switch.flow.max_bandwidth", bandwidth, "the backbone, which gives this to every flow")
	}
	if _, latency := quantity(c.reader, "bb_lat", units.ParseTime); latency > 0 {
		c.set("node.nic.ejection.latency", (linkLatency + latency).String(), "the backbone, and the link down from it")
	}
}

// loopback sets the way between two ranks of one host. If the file gives none, SimGrid sends their messages to
// the host's switch and back. On a torus, whose hosts have no such cable, it ends the run.
func (c *cluster) loopback(hasCable, hasSeveral bool, linkBandwidth string, linkLatency units.Time) {
	bandwidth := c.bandwidth("loopback_bw")
	latency, _ := quantity(c.reader, "loopback_lat", units.ParseTime)
	switch {
	case bandwidth == "" && hasCable && !hasSeveral:
		c.set("switch.flow.hairpin", "true", "with no loopback_bw, ranks of one host talk through its switch")
		return
	case bandwidth == "" && hasCable:
		bandwidth, latency = linkBandwidth, cmp.Or(latency, (2*linkLatency).String())
		c.comment("The file gives no loopback_bw, so messages inside a host go as if to a switch and back.")
		c.comment("In SimGrid they would also slow the host's other messages.")
		c.set("node.loopback.total_bandwidth", bandwidth, "")
	case bandwidth == "":
		c.comment("The file gives no loopback_bw, so messages inside a host take the default node.loopback.bandwidth.")
	}
	c.set("node.loopback.bandwidth", bandwidth, "between ranks of one host")
	c.set("node.loopback.latency", latency, "")
}

func (c *cluster) host() {
	if c.attributes["speed"]+c.attributes["power"] != "" {
		c.set("node.proc.frequency", c.speed().String(), "one flop a cycle, for the compute lines of traces")
	}
	if _, cores := quantity(c.reader, "core", units.ParseInt); cores > 1 {
		c.comment(fmt.Sprintf("A host has %d cores. As in SimGrid, that places no ranks: set workload.ppn.", cores))
	}
	for _, name := range []string{"id", "prefix", "suffix", "router_id"} { // names, which change no time
		c.take(name)
	}
	c.warnOfRest()
}

func (c *cluster) text() string {
	var head writer
	head.comment(fmt.Sprintf("The cluster %q, from a SimGrid platform.", c.tag.attributes["id"]))
	for _, w := range c.warnings {
		head.comment("Note: " + w.Message + ".")
	}
	head.gap()
	return head.String() + c.String()
}

func list(numbers ...int) string { return "[" + words.Ints(numbers, ",") + "]" }
