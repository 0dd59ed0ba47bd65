package flow

import (
	"math"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// route lists the resources of a flow, finds its ceiling and its latency, and counts its first bytes.
func (p *resourceMap) route(f *flow, from, to topology.Node, bytes units.Bytes) {
	if f.carried != 0 {
		p.count(f)
	}
	f.from, f.to, f.length, f.hops = from, to, 0, 0
	if from == to {
		p.reserve(f, 1)
		f.ceiling, f.limit = p.loopbackRate, LoopbackFlow
		p.cross(f, &p.inside, int32(from))
		f.latency = p.spec.Loopback.Latency
		return
	}
	p.hops = p.router.Route(p.hops[:0], from, to)
	f.hops = int32(len(p.hops))
	f.ceiling, f.limit = math.MaxFloat64, Link
	if len(p.resources) == len(p.linkBytes) {
		p.reserve(f, f.hops)
	} else {
		p.reserve(f, 2*f.hops+5)
	}
	uses, links := p.uses[f.first:][:len(p.hops)], p.linkBytes
	for k, hop := range p.hops {
		uses[k].resource = int32(hop.Link)
		links[hop.Link] += bytes
	}
	p.injected[from] += bytes
	p.ejected[to] += bytes
	f.length = f.hops
	if p.alike == 0 || f.hops == 0 {
		p.narrow(f, uses)
	} else {
		f.ceiling = p.alike
	}
	if len(p.resources) > len(p.linkBytes) {
		p.crossEnds(f, from, to)
	}
	if p.flowRate < f.ceiling {
		f.ceiling, f.limit = p.flowRate, Flow
	}
	f.latency = p.latency(f.hops)
}

// narrow turns the links of a route into resources, and lowers its ceiling to the narrowest.
func (p *resourceMap) narrow(f *flow, links []use) {
	if len(links) == 0 && p.spec.Injection.Bandwidth == 0 {
		f.ceiling = perTick(p.machine.Cables[p.machine.Hosts[f.to].Class].Bandwidth)
	}
	for k := range links {
		u := &links[k]
		if p.shared != nil {
			u.resource = int32(p.shared[u.resource])
		}
		if c := p.nominal[u.resource]; c < f.ceiling {
			f.ceiling = c
		}
	}
}

// count adds what a flow has carried since its first transfer to the links of its route.
func (p *resourceMap) count(f *flow) {
	bytes := f.carried
	f.carried = 0
	if bytes == 0 || f.from == f.to {
		return
	}
	p.hops = p.router.Route(p.hops[:0], f.from, f.to)
	for _, hop := range p.hops {
		p.linkBytes[hop.Link] += bytes
	}
	p.injected[f.from] += bytes
	p.ejected[f.to] += bytes
}

func (p *resourceMap) latency(hops int32) units.Time {
	s := &p.spec
	if float64(hops)*float64(s.HopLatency) > float64(tooLate) {
		return tooLate
	}
	return min(min(s.Injection.Latency+s.Ejection.Latency, tooLate)+units.Time(hops)*s.HopLatency, tooLate)
}

// crossEnds adds the resources of a route that are not links.
func (p *resourceMap) crossEnds(f *flow, from, to topology.Node) {
	p.cross(f, &p.injection, int32(from))
	p.cross(f, &p.ejection, int32(to))
	p.cross(f, &p.node, int32(from))
	p.cross(f, &p.node, int32(to))
	if p.sw.first != none {
		p.cross(f, &p.sw, int32(p.machine.Hosts[from].Switch))
		for _, hop := range p.hops {
			p.cross(f, &p.sw, int32(p.machine.To[hop.Link]))
		}
	}
}

func (p *resourceMap) cross(f *flow, b *bank, index int32) {
	if b.first == none {
		return
	}
	p.uses[f.first+f.length].resource = b.first + index
	f.length++
	most := p.capacity[b.first+index]
	if b.port < most { // min is a call in wasm
		most = b.port
	}
	if most < f.ceiling {
		f.ceiling, f.limit = most, b.limit
	}
}

// join makes flow i a member of its resources. It returns 0 if it is alone on all of them.
func (p *resourceMap) join(i int32, f *flow) (others int32) {
	uses, resources := p.uses[f.first:f.first+f.length], p.resources
	for k := range uses {
		u := &uses[k]
		r := &resources[u.resource]
		if r.count == r.room {
			p.widen(r)
		}
		u.place = r.count
		p.members[r.first+r.count] = member{i, f.first + int32(k)}
		others |= r.count
		r.count++
	}
	if p.spec.CongestionLoss != 0 {
		p.congest(f)
	}
	return others
}

// shares reports whether another flow is on any resource of f.
func (p *resourceMap) shares(f *flow) bool {
	for _, u := range p.uses[f.first : f.first+f.length] {
		if p.resources[u.resource].count > 1 {
			return true
		}
	}
	return false
}

// crowd returns the most flows on any one resource of f.
func (p *resourceMap) crowd(f *flow) int32 {
	most := int32(0)
	for _, u := range p.uses[f.first : f.first+f.length] {
		most = max(most, p.resources[u.resource].count)
	}
	return most
}
