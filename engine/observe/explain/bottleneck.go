package explain

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// bottlenecks names the busiest link and, if that is busier still, a node's own link or a crossbar.
func (run Run) bottlenecks() (sentences []string) {
	r, c := run.Result, run.Config
	most, other := 0.0, ""
	if link := r.Summary.Busiest; link != nil {
		most = link.Utilisation
		s := fmt.Sprintf("The busiest link, %s, carries %v, which is %s of what it could in this time.", link.Name, link.Bytes, percent(most))
		if most > 1 {
			s += " Only a model without contention on links, such as LogP, lets it."
		}
		sentences = append(sentences, s)
	}
	if run.madeNoPackets() {
		return sentences
	}
	consider := func(loads []units.Bytes, rate units.Bandwidth, key string, name func(i int) string) {
		bytes := slices.Max(loads)
		if busy := float64(bytes) / float64(rate) / r.Summary.Seconds; rate > 0 && busy > 1.05*most {
			most, other = busy, fmt.Sprintf("The busiest part of the network is %s: %v, or %s of what %s allows.",
				name(slices.Index(loads, bytes)), bytes, percent(busy), key)
		}
	}
	in := c.Node.NIC.Injection
	consider(r.Injected.Bytes, in.Bandwidth*units.Bandwidth(in.Ports), "node.nic.injection.bandwidth",
		func(i int) string { return "the link out of " + r.Machine.NodeName(topology.Node(i)) })
	consider(run.throughSwitches(), run.limits().Crossbar, "switch.xbar.bandwidth",
		func(i int) string { return "the crossbar of switch " + r.Machine.SwitchName(topology.Switch(i)) })
	if other != "" {
		sentences = append(sentences, other)
	}
	return sentences
}

// throughSwitches returns, by switch, the bytes that left it.
func (run Run) throughSwitches() []units.Bytes {
	r := run.Result
	bytes := make([]units.Bytes, r.Machine.Switches())
	for s := range bytes {
		for _, b := range r.Links.Bytes[r.Machine.First[s]:r.Machine.First[s+1]] {
			bytes[s] += b
		}
	}
	for node, host := range r.Machine.Hosts {
		bytes[host.Switch] += r.Ejected.Bytes[node]
	}
	return bytes
}
