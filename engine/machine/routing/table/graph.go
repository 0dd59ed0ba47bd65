package table

import (
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// graph is a machine's working part with parallel cables merged. A cycle of dependencies between
// cables is also one between their edges, so routes that are safe here are safe on any of the cables.
type graph struct {
	m       *topology.Machine
	first   []edge            // by switch, and one more
	head    []topology.Switch // by edge: where it leads
	cables  [][]topology.Link // by edge
	rate    []float64         // by edge: the bandwidth of all its cables
	nodes   []int32           // by switch
	working []topology.Switch
	// parallel says whether any edge has several cables.
	parallel bool

	// After measure(to): the hops from each switch to it, and the switches in order of that.
	distance []int32
	order    []topology.Switch
}

// edge numbers a pair of neighbouring switches, by the first.
type edge int32

func newGraph(m *topology.Machine) *graph {
	n := m.Switches()
	g := &graph{m: m, working: m.Working(), nodes: make([]int32, n), distance: make([]int32, n), order: make([]topology.Switch, 0, n)}
	edgeTo := make([]edge, n) // one more than the latest edge to each switch
	for s := range topology.Switch(n) {
		first := edge(len(g.head))
		g.first = append(g.first, first)
		for l := m.First[s]; l < m.First[s+1]; l++ {
			to := m.To[l]
			if to == topology.NoSwitch {
				continue
			}
			if edgeTo[to] <= first {
				g.head = append(g.head, to)
				g.cables = append(g.cables, nil)
				g.rate = append(g.rate, 0)
				edgeTo[to] = edge(len(g.head))
			}
			e := edgeTo[to] - 1
			g.cables[e] = append(g.cables[e], l)
			g.rate[e] += rate(m, l)
			g.parallel = g.parallel || len(g.cables[e]) > 1
		}
	}
	g.first = append(g.first, edge(len(g.head)))
	for _, h := range m.Hosts {
		g.nodes[h.Switch]++
	}
	return g
}

// rate returns a link's bandwidth for weighing loads, where a link with no limit must not divide by zero.
func rate(m *topology.Machine, l topology.Link) float64 {
	return max(float64(m.Cable(l).Bandwidth), 1)
}

func (g *graph) switches() int { return len(g.first) - 1 }

// measure sets distance and order. Cables carry both directions, so it may search outwards from the destination.
func (g *graph) measure(to topology.Switch) {
	distance, order := g.distance, g.order[:1]
	order[0] = to
	for s := range distance {
		distance[s] = topology.Unreached
	}
	distance[to] = 0
	for i := 0; i < len(order); i++ {
		s := order[i]
		for _, next := range g.head[g.first[s]:g.first[s+1]] {
			if distance[next] == topology.Unreached {
				distance[next] = distance[s] + 1
				order = append(order, next)
			}
		}
	}
	g.order = order
}

// closer reports whether e, which leaves s, is on a shortest path to the switch last measured.
func (g *graph) closer(s topology.Switch, e edge) bool { return g.distance[g.head[e]] < g.distance[s] }

// roots returns the switches that suit the up/down rule as its root: those with nodes, if there are any.
// From a leaf of a fat tree, the rule allows every shortest path between leaves; from a spine, only those through it.
func (g *graph) roots() []topology.Switch {
	if edge := g.m.Edge(); len(edge) > 0 {
		return edge
	}
	return g.working
}

// centre returns, from a sample of the roots, the one that is nearest to everything.
func (g *graph) centre() topology.Switch {
	const sample = 64
	roots := g.roots()
	best, least := roots[0], -1
	for i := 0; i < len(roots); i += 1 + len(roots)/sample {
		g.measure(roots[i])
		sum := 0
		for _, s := range g.order {
			sum += int(g.distance[s])
		}
		if least < 0 || sum < least {
			best, least = roots[i], sum
		}
	}
	return best
}
