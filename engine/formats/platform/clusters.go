package platform

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/units"
)

// cluster adds a <cluster> as a zone, under the names that SimGrid gives its parts.
func (a *assembler) cluster(in *Zone, r *reader) {
	// The config checks the attributes, warns of those that are not honoured, and describes a regular topology.
	alone := newCluster(a.reader(r.tag))
	config := alone.translate()
	if a.err != nil {
		return
	}
	id, prefix, suffix, speed := r.name("id"), r.take("prefix"), r.take("suffix"), r.speed()
	cable := Link{Policy: r.policy("sharing_policy", "SPLITDUPLEX")}
	if cable.Policy == FatPipe {
		cable.Policy = Shared
	}
	_, cable.Bandwidth = quantity(r, "bw", units.ParseBandwidth)
	_, cable.Latency = quantity(r, "lat", units.ParseTime)
	_, limiter := quantity(r, "limiter_link", units.ParseBandwidth)
	loopback := r.optionalLink("loopback", FatPipe)
	loopback.Internal = true

	z := a.addZone(in, r, id, Star)
	var backbone []Step
	if alone.kind != "FLAT" {
		z.Routing, z.Cluster = Regular, &Cluster{config, cable.Latency, cable.Policy, limiter, alone.hostsAreSwitches}
	} else if link := r.optionalLink("bb", r.policy("bb_sharing_policy", "SHARED")); link.Bandwidth > 0 {
		link.Name = id + "_backbone"
		backbone = []Step{a.addLink(r, link)}
	}
	for _, number := range a.numbers(r, alone.needed) {
		host := a.addPoint(r, Point{Name: prefix + number + suffix, In: z, Speed: speed})
		var spoke Spoke
		if cable.Name = id + "_link_" + number; loopback.Bandwidth > 0 {
			loopback.Name = cable.Name + "_loopback"
			spoke.Loopback = []Step{a.addLink(r, loopback)}
		}
		if z.Routing == Star {
			if limiter > 0 {
				spoke.Up = []Step{a.addLink(r, Link{Name: cable.Name + "_limiter", Bandwidth: limiter, Internal: true})}
			}
			spoke.Up = slices.Concat(spoke.Up, []Step{a.addLink(r, cable)}, backbone)
			for _, step := range slices.Backward(spoke.Up) {
				spoke.Down = append(spoke.Down, step.Back())
			}
		}
		z.Spokes[host] = spoke
	}
	if z.Routing == Star {
		a.addPoint(r, Point{Name: cmp.Or(r.take("router_id"), prefix+id+"_router"+suffix), In: z})
	}
}

// optionalLink reads a pair of attributes such as bb_bw and bb_lat. If they are absent, the link has no bandwidth.
func (r *reader) optionalLink(prefix string, policy Policy) Link {
	l := Link{Policy: policy}
	_, l.Bandwidth = quantity(r, prefix+"_bw", units.ParseBandwidth)
	if _, l.Latency = quantity(r, prefix+"_lat", units.ParseTime); l.Latency > 0 && l.Bandwidth == 0 {
		r.warnAt(r.tag.at, "%s_lat is not applied without %[1]s_bw", prefix)
	}
	return l
}

// numbers returns the first so many numbers of a radical, or as many as pass the limit on points.
func (a *assembler) numbers(r *reader, most int) (numbers []string) {
	ranges, _ := r.radical()
	for _, span := range ranges {
		for n := span[0]; n <= span[1] && len(numbers) < min(most, MaxPoints+2); n++ {
			numbers = append(numbers, strconv.Itoa(n))
		}
	}
	return numbers
}

// joinStar reads a <host_link>, or the hosts and links of a <cabinet>.
func (a *assembler) joinStar(z *Zone, r *reader) {
	if z.Routing != Star {
		r.fail("<%s> needs a zone with Cluster routing", r.tag.name).Advise(`give its zone routing="Cluster"`)
		return
	}
	join := func(host PointID, up, down Step) {
		spoke := z.Spokes[host]
		spoke.Up, spoke.Down = []Step{up}, []Step{down}
		if backbone, found := a.backbones[z]; found {
			spoke.Up, spoke.Down = []Step{up, backbone}, []Step{backbone.Back(), down}
		}
		z.Spokes[host] = spoke
	}
	if r.tag.name == "host_link" {
		a.joins = append(a.joins, func() {
			up, _ := a.step(r, "up")
			down, _ := a.step(r, "down")
			join(a.point(r, "id"), up, down)
		})
		return
	}
	prefix, suffix, speed, cable := r.take("prefix"), r.take("suffix"), r.speed(), Link{Policy: SplitDuplex}
	_, cable.Bandwidth = quantity(r, "bw", units.ParseBandwidth)
	_, cable.Latency = quantity(r, "lat", units.ParseTime)
	for _, number := range a.numbers(r, maxHosts) {
		cable.Name = "link_" + prefix + number + suffix
		host, up := a.addPoint(r, Point{Name: prefix + number + suffix, In: z, Speed: speed}), a.addLink(r, cable)
		a.joins = append(a.joins, func() { join(host, up, up.Back()) })
	}
}
