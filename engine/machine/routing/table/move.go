package table

import (
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// relieve moves the hop of s to the edge that gains most, or to the next best if no lane will have that.
func (p *spreader) relieve(t tree, s topology.Switch) {
	old := p.next(t, s)
	var tried [3]edge
	for try := range tried {
		best, most := noEdge, 0.0
		for e := p.first[s]; e < p.first[s+1]; e++ {
			if e == old || !p.closer(s, e) || slices.Contains(tried[:try], e) {
				continue
			}
			if gain := p.gain(t, old, e, p.flow[s]); gain > most {
				best, most = e, gain
			}
		}
		if best == noEdge || p.move(t, s, old, best) {
			return
		}
		tried[try] = best
	}
}

// gain returns the fall in cost if a flow left by edge e instead of old. The two paths are equally long.
func (p *spreader) gain(t tree, old, e edge, flow float64) float64 {
	gain := 0.0
	for {
		relief := p.strain(old, p.load[old]) - p.strain(old, p.load[old]-flow)
		gain += relief - (p.strain(e, p.load[e]+flow) - p.strain(e, p.load[e]))
		p.work++
		if p.head[old] == p.head[e] {
			return gain
		}
		old, e = p.next(t, p.head[old]), p.next(t, p.head[e])
	}
}

// move makes s leave by e, if every route through s then still finds a lane.
func (p *spreader) move(t tree, s topology.Switch, old, e edge) bool {
	t.port[s] = uint16(e - p.first[s])
	p.moved = append(p.moved[:0], reroute{from: s})
	for i := 0; i < len(p.moved); i++ {
		from := p.moved[i].from
		lane, ok := p.anyLane(t, from)
		if !ok {
			t.port[s] = uint16(old - p.first[s])
			return false
		}
		p.moved[i].lane = uint8(lane)
		for _, before := range p.head[p.first[from]:p.first[from+1]] {
			if p.distance[before] > p.distance[from] && p.head[p.next(t, before)] == from {
				p.moved = append(p.moved, reroute{from: before})
			}
		}
	}
	for _, r := range p.moved {
		t.lane[r.from] = r.lane
	}
	for flow := p.flow[s]; ; old, e = p.next(t, p.head[old]), p.next(t, p.head[e]) {
		p.load[old], p.load[e] = p.load[old]-flow, p.load[e]+flow
		if p.head[old] == p.head[e] {
			return true
		}
		p.flow[p.head[old]] -= flow
		p.flow[p.head[e]] += flow
	}
}

// anyLane returns a lane that has the turns of the route from s, or can be given them.
func (p *spreader) anyLane(t tree, s topology.Switch) (int, bool) {
	holds, refuses := p.open(), laneSet(0)
	for e := p.next(t, s); t.port[p.head[e]] != arrived; p.work++ {
		f := p.next(t, p.head[e])
		holds, refuses = holds&p.taken[p.turn(e, f)], refuses|p.refused[p.turn(e, f)]
		e = f
	}
	if holds != 0 {
		return holds.lowest(), true
	}
	for left := p.open() &^ refuses; left != 0; left &= left - 1 {
		if p.admit(t, p.next(t, s), left.lowest()) {
			return left.lowest(), true
		}
	}
	return 0, false
}
