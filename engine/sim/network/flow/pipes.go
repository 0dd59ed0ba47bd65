package flow

import (
	"fmt"
	"math"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim/event"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// pipes is what a resourceMap knows of a SimGrid platform, whose pipes are its first resources.
type pipes struct {
	pipeRouter routing.PipeRouter // nil on any other machine
	unshared   float64            // the ticks that a byte takes on those pipes of the last route that are no resources
	unrouted   *routing.Flow      // the first transfer for which there was no route
}

// routeOverPipes is route on a platform. If there is no route, the ceiling is 0.
func (p *resourceMap) routeOverPipes(f *flow, path routing.Flow, bytes units.Bytes) {
	hops, found := p.pipeRouter.Pipes(p.hops[:0], topology.Node(path.From), topology.Node(path.To))
	f.path, f.length, f.hops, f.latency, f.ceiling, f.limit = path, 0, 0, 0, 0, Link
	if p.hops, p.unshared = hops[:0], 0; !found {
		return
	}
	f.ceiling = math.MaxFloat64
	p.reserve(f, int32(2*len(hops)+5))
	for _, hop := range hops {
		pipe := &p.machine.Pipes[hop.Link]
		rate := perTick(pipe.Bandwidth)
		f.latency, f.ceiling = min(f.latency+pipe.Latency, tooLate), min(f.ceiling, rate)
		if pipe.Uses == topology.Unshared {
			p.unshared += 1 / rate
		} else {
			p.uses[f.first+f.length].resource = int32(pipe.Uses)
			f.length++
		}
		if int(hop.Link) < len(p.linkBytes) {
			p.linkBytes[hop.Link] += bytes
			p.hops = append(p.hops, hop)
		}
	}
	p.injected[path.From] += bytes
	p.ejected[path.To] += bytes
	if path.From == path.To {
		return
	}
	f.latency = min(f.latency+min(p.spec.Injection.Latency+p.spec.Ejection.Latency, tooLate), tooLate)
	if p.crossEnds(f, p.hops); p.flowRate < f.ceiling {
		f.ceiling, f.limit = p.flowRate, Flow
	}
}

// strand leaves a flow that has no route where it is, so that the run stalls.
func (p *resourceMap) strand(f *flow) {
	f.queued = event.Never
	if p.unrouted == nil {
		p.unrouted = new(f.path)
	}
}

// Stall returns nil unless a transfer had no route, since every flow has a share.
func (r *run) Stall() *network.Stall {
	path, m := r.net.unrouted, r.net.machine
	if path == nil {
		return nil
	}
	return &network.Stall{Reason: fmt.Sprintf("the platform has no route from %s to %s", m.NodeName(topology.Node(path.From)), m.NodeName(topology.Node(path.To)))}
}
