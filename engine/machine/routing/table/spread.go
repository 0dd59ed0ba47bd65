package table

import "github.com/toruscope/toruscope/engine/machine/topology"

// The steps after which LASH stops evening out the load. A grid starts nearly even, and gets fewer.
const (
	spreadWork     = 96 << 20
	gridSpreadWork = 6 << 20
)

// spreader turns a layout into a table, and evens out the load of all-to-all traffic without a new lane.
// It moves one switch's hop at a time, whenever that lowers the sum over edges of their strain.
type spreader struct {
	*layout
	table *Table
	load  []float64 // by edge: pairs of nodes
	hot   float64   // the load over bandwidth from which an edge is worth relieving
	limit int       // on work

	// For the target in hand:
	target int
	flow   []float64 // by switch: the pairs of nodes whose routes leave it
	moved  []reroute
}

type reroute struct {
	from topology.Switch
	lane uint8
}

func (y *layout) spread() *Table {
	p := &spreader{layout: y, load: make([]float64, len(y.head)), flow: make([]float64, y.switches())}
	p.table = p.copyTrees()
	if !p.even() {
		p.eachTarget(func(t tree) {
			for _, s := range p.order[1:] {
				p.load[p.next(t, s)] += p.flow[s]
			}
		})
		p.work, p.limit = 0, gridSpreadWork+2*len(p.table.port)
		if y.m.Grid == nil {
			p.limit = spreadWork
			p.deal()
		}
		for worthwhile := true; worthwhile && p.work < p.limit; {
			worthwhile = p.improve()
		}
	}
	p.chooseCables()
	return p.table
}

// even reports whether the routes are those of a sound grid, which moves would only disturb.
func (p *spreader) even() bool {
	return p.m.Grid != nil && !p.m.Grid.Twisted && p.m.Damage.Intact() && len(p.m.Damage.Slow) == 0
}

// copyTrees starts each target with the routes of its switch.
func (p *spreader) copyTrees() *Table {
	n := p.switches()
	t := &Table{targets: newTargets(p.m), m: p.m, name: "lash", lanes: len(p.orders)}
	if len(t.nodesAt) == n {
		t.port, t.lane = p.all.port, p.all.lane
		return t
	}
	t.port, t.lane = make([]uint16, 0, len(t.nodesAt)*n), make([]uint8, 0, len(t.nodesAt)*n)
	for to := range topology.Switch(n) {
		for range t.firstTarget[to+1] - t.firstTarget[to] {
			t.port, t.lane = append(t.port, p.tree(to).port...), append(t.lane, p.tree(to).lane...)
		}
	}
	return t
}

// eachTarget visits the tree of every target, with order and flow set for it.
func (p *spreader) eachTarget(visit func(tree)) {
	n := p.switches()
	for _, to := range p.working {
		p.graph.measure(to)
		for target := p.table.firstTarget[to]; target < p.table.firstTarget[to+1]; target++ {
			p.target = int(target)
			t := tree{row(p.table.port, p.target, n), row(p.table.lane, p.target, n)}
			for _, s := range p.order {
				p.flow[s] = float64(p.nodes[s]) * float64(p.table.nodesAt[target])
			}
			for i := len(p.order) - 1; i > 0; i-- {
				s := p.order[i]
				p.flow[p.head[p.next(t, s)]] += p.flow[s]
			}
			p.work += n
			visit(t)
		}
	}
}

// deal hands each switch's destinations to its edges in turn, where the lanes allow. On a fat tree all leaves
// then reach a node through the same spine, so that a permutation does not collide on the way down.
func (p *spreader) deal() {
	dealt := make([]float64, len(p.head))
	p.eachTarget(func(t tree) {
		for i := len(p.order) - 1; i > 0; i-- {
			s, best := p.order[i], noEdge
			if p.flow[s] == 0 {
				continue
			}
			for e := p.first[s]; e < p.first[s+1]; e++ {
				if p.closer(s, e) && (best == noEdge || dealt[e] < dealt[best] || dealt[e] == dealt[best] && p.head[e] < p.head[best]) {
					best = e
				}
			}
			if old := p.next(t, s); old != best && !p.move(t, s, old, best) {
				best = old
			}
			dealt[best] += 1 / p.rate[best]
		}
	})
}

// improve tries to move every hop once, and reports whether another round is worth its time.
func (p *spreader) improve() bool {
	before := p.cost()
	if p.m.Grid != nil {
		p.hot = p.halfwayToPeak()
	}
	p.eachTarget(func(t tree) {
		for i := len(p.order) - 1; i > 0 && p.work < p.limit; i-- {
			if s := p.order[i]; p.flow[s] > 0 && p.meetsHot(t, s) {
				p.relieve(t, s)
			}
		}
	})
	return p.cost() < 0.995*before
}

func (p *spreader) halfwayToPeak() float64 {
	sum, peak := 0.0, 0.0
	for e, load := range p.load {
		sum, peak = sum+load/p.rate[e], max(peak, load/p.rate[e])
	}
	return (sum/float64(len(p.load)) + peak) / 2
}

// meetsHot reports whether one of the first two edges from s is hot. A move seldom changes more of a route.
func (p *spreader) meetsHot(t tree, s topology.Switch) bool {
	for range 2 {
		e := p.next(t, s)
		if p.load[e] >= p.hot*p.rate[e] {
			return true
		}
		s = p.head[e]
		if t.port[s] == arrived {
			break
		}
	}
	return false
}

func (p *spreader) cost() float64 {
	sum := 0.0
	for e, load := range p.load {
		sum += p.strain(edge(e), load)
	}
	return sum
}

// strain grows with the fourth power of the load, so that the busiest edges count most.
func (p *spreader) strain(e edge, load float64) float64 {
	x := load / p.rate[e]
	return float64(x * x * x * load)
}
