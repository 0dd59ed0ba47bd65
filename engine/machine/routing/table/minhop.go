package table

import (
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// MinHop returns shortest paths in one lane, with no regard to deadlock. It is OpenSM's default.
func MinHop(m *topology.Machine) (*Table, error) {
	if err := checkSize(m); err != nil {
		return nil, err
	}
	g := newGraph(m)
	return g.share("minhop", g.measure, func(s, next topology.Switch) bool { return g.distance[next] < g.distance[s] }), nil
}

// UpDown returns routes that never move towards a root once they have moved away from it.
// One lane is then safe, but some routes are not shortest.
func UpDown(m *topology.Machine) (*Table, error) {
	if err := checkSize(m); err != nil {
		return nil, err
	}
	g := newGraph(m)
	u := &upDown{graph: g, depth: m.Distances(g.centre()), hops: make([]int32, g.switches()), descends: make([]bool, g.switches())}
	return g.share("updn", u.measure, u.allows), nil
}

// share fills a table from the hops that are allowed towards each destination, which prepare is told first.
// A switch takes the allowed link that has the fewest destinations so far for its bandwidth, and else the first.
func (g *graph) share(name string, prepare func(to topology.Switch), allowed func(s, next topology.Switch) bool) *Table {
	m := g.m
	t := newTable(m, name)
	taken := make([]float64, m.Links())
	for _, to := range g.working {
		prepare(to)
		for target := t.firstTarget[to]; target < t.firstTarget[to+1]; target++ {
			ports := row(t.port, int(target), m.Switches())
			better := func(a, b topology.Link) bool { return taken[a] < taken[b] }
			if t.nodesAt[target] == 0 {
				// These carry no load. Turning them all at the same few switches closes fewer loops.
				better = func(a, b topology.Link) bool { return m.To[a] < m.To[b] }
			}
			for _, s := range g.working {
				best := topology.Link(-1)
				for l := m.First[s]; l < m.First[s+1]; l++ {
					if next := m.To[l]; next != topology.NoSwitch && allowed(s, next) && (best < 0 || better(l, best)) {
						best = l
					}
				}
				if best >= 0 {
					ports[s] = uint16(best - m.First[s])
					taken[best] += float64(t.nodesAt[target]) / rate(m, best)
				}
			}
		}
	}
	return t
}

// upDown holds the legal routes to one destination. A table cannot tell how a packet came, so a switch
// that can reach the destination by descending always does: a packet that is descending may be among its traffic.
type upDown struct {
	*graph
	depth    []int32 // by switch: hops from the root
	hops     []int32
	descends []bool
}

func (u *upDown) measure(to topology.Switch) {
	for s := range u.hops {
		u.hops[s], u.descends[s] = topology.Unreached, false
	}
	u.hops[to] = 0
	descending := []topology.Switch{to}
	for i := 0; i < len(descending); i++ {
		u.descends[descending[i]] = true
		descending = u.extend(descending, descending[i], true)
	}
	// The rest climb to one of those. Merging the two queues takes switches in order of their hops.
	var climbing []topology.Switch
	for len(descending)+len(climbing) > 0 {
		var s topology.Switch
		if len(climbing) == 0 || len(descending) > 0 && u.hops[descending[0]] <= u.hops[climbing[0]] {
			s, descending = descending[0], descending[1:]
		} else {
			s, climbing = climbing[0], climbing[1:]
		}
		climbing = u.extend(climbing, s, false)
	}
}

// extend appends the switches without a route whose hop to s descends, or else climbs.
func (u *upDown) extend(queue []topology.Switch, s topology.Switch, descend bool) []topology.Switch {
	for _, before := range u.head[u.first[s]:u.first[s+1]] {
		if u.hops[before] == topology.Unreached && routing.Descends(u.depth, before, s) == descend {
			u.hops[before] = u.hops[s] + 1
			queue = append(queue, before)
		}
	}
	return queue
}

func (u *upDown) allows(s, next topology.Switch) bool {
	down := routing.Descends(u.depth, s, next)
	return u.hops[next] == u.hops[s]-1 && down == u.descends[s] && (!down || u.descends[next])
}
