package cabling

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/support/stable"
)

// fabric turns a joined draft into its result.
func (d *draft) fabric() *Fabric {
	f := &Fabric{Form: d.form, Switches: make([]Switch, 0, d.switches)}
	d.settleRates()
	switchOf := make([]int, len(d.nodes))
	for i := range d.nodes {
		n := &d.nodes[i]
		switch {
		case n.kind == switchNode:
			switchOf[i] = len(f.Switches)
			f.Switches = append(f.Switches, Switch{ID: n.id(), GUID: n.guid, Name: n.name, LID: n.lid, Ports: n.ports, Line: n.line})
		case n.kind == routerNode:
			f.Routers++
		case n.aggregates():
			f.AggregationNodes++
		case slices.ContainsFunc(n.ends, d.reachesSwitch):
			f.Adapters++
		default:
			d.warn(d.errorf(n.line, "the adapter %s is left out: it has no cable to a switch", n.label()))
		}
	}
	for i := range d.nodes {
		if d.nodes[i].kind == switchNode {
			d.attach(f, i, switchOf)
		}
	}
	f.Warnings = d.warnings
	return f
}

// aggregates reports whether n is the SHARP engine inside a switch, which answers as an adapter would.
func (n *node) aggregates() bool {
	return strings.Contains(strings.ToLower(n.name), "aggregation node")
}

func (d *draft) reachesSwitch(i int32) bool {
	return d.nodes[d.ends[d.ends[i].far].node].kind == switchNode
}

// attach adds the links and hosts of the switch that is node i.
func (d *draft) attach(f *Fabric, i int, switchOf []int) {
	ends, s := d.nodes[i].ends, &f.Switches[switchOf[i]]
	stable.SortFunc(ends, func(a, b int32) int { return d.ends[a].port - d.ends[b].port })
	for _, j := range ends {
		e := &d.ends[j]
		far := &d.ends[e.far]
		switch n := &d.nodes[far.node]; {
		case far.node == i:
			if e.port < far.port {
				d.warn(d.errorf(e.line, "the cable between ports %d and %d of %s is left out: it leads nowhere", e.port, far.port, n.label()))
			}
		case n.kind == switchNode:
			s.Links = append(s.Links, Link{Port: e.port, To: switchOf[far.node], ToPort: far.port, Rate: e.rate, Line: e.line})
		case n.kind == adapterNode && !n.aggregates():
			f.Hosts = append(f.Hosts, Host{
				ID: n.id(), Name: n.name, Port: far.port, PortGUID: far.guid, LID: cmp.Or(e.farLID, far.lid), LMC: far.lmc,
				Switch: switchOf[i], SwitchPort: e.port, Rate: e.rate, Line: e.line,
			})
		}
	}
}

// settleRates gives both ends of each cable one rate. A net file that states
// any rate leaves the rest at ibsim's default; one that states none has no rates.
func (d *draft) settleRates() {
	var unstated Rate
	if d.form == Net && slices.ContainsFunc(d.ends, func(e end) bool { return e.rate != Rate{} }) {
		unstated = Rate{4, SDR}
	}
	for i := range d.ends {
		e, far := &d.ends[i], &d.ends[d.ends[i].far]
		if e.far < i {
			continue
		}
		rate := e.rate.agreed(far.rate).or(unstated)
		switch {
		case d.form != Net && e.rate.or(far.rate) != far.rate.or(e.rate):
			d.warn(d.errorf(e.line, "this cable runs at %v here but at %v on line %d; it is taken as %v", e.rate, far.rate, far.line, rate))
		case rate.Width > 0 && rate.Speed == 0:
			d.warn(d.errorf(e.line, "the speed of this cable is none of SDR to XDR, so its bandwidth is unknown"))
		}
		e.rate, far.rate = rate, rate
	}
}
