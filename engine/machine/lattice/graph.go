package lattice

import "slices"

// maxDegree bounds the links of one switch. It takes 3^12 switches to make a lattice with more.
const maxDegree = 24

// graph is a fabric's switches, with parallel cables merged and self-loops dropped.
type graph struct {
	adjacent [][]int // ascending
	links    int
}

func newGraph(neighbours [][]int) *graph {
	g := &graph{adjacent: make([][]int, len(neighbours))}
	all := slices.Concat(neighbours...)
	for v, list := range neighbours {
		own := all[:len(list)]
		all = all[len(list):]
		slices.Sort(own)
		g.adjacent[v] = slices.DeleteFunc(slices.Compact(own), func(w int) bool { return w == v })
		g.links += len(g.adjacent[v])
	}
	g.links /= 2
	return g
}

func (g *graph) size() int            { return len(g.adjacent) }
func (g *graph) degree(v int) int     { return len(g.adjacent[v]) }
func (g *graph) linked(v, w int) bool { return slices.Contains(g.adjacent[v], w) }

// mayBeLattice makes the cheapest tests. Fewer than three switches have no shape to speak of.
func (g *graph) mayBeLattice() bool {
	tooMany := func(list []int) bool { return len(list) > maxDegree }
	return g.size() >= 3 && !slices.ContainsFunc(g.adjacent, tooMany) && !slices.Contains(g.hopsFrom(0), unreached)
}

const unreached = -1

// hopsFrom returns each switch's distance from the nearest of some sources.
func (g *graph) hopsFrom(sources ...int) []int {
	hops := slices.Repeat([]int{unreached}, g.size())
	for _, v := range sources {
		hops[v] = 0
	}
	queue := append(make([]int, 0, g.size()), sources...)
	for i := 0; i < len(queue); i++ {
		for _, w := range g.adjacent[queue[i]] {
			if hops[w] == unreached {
				hops[w] = hops[queue[i]] + 1
				queue = append(queue, w)
			}
		}
	}
	return hops
}

// layered reports whether every link joins two different levels.
func (g *graph) layered(level []int) bool {
	for v, list := range g.adjacent {
		if slices.ContainsFunc(list, func(w int) bool { return level[w] == level[v] }) {
			return false
		}
	}
	return true
}

// InTiers reports whether switches stand in tiers above those that have hosts, as in a fat tree.
// The smallest trees are also lattices (two leaves under two spines make a ring of 4), and only
// their hosts tell them apart, so a caller that knows the hosts asks this before Recover.
func InTiers(neighbours [][]int, hasHosts func(sw int) bool) bool {
	g := newGraph(neighbours)
	var leaves []int
	for v := range g.size() {
		if hasHosts(v) {
			leaves = append(leaves, v)
		}
	}
	if len(leaves) < 2 {
		return false
	}
	// A tree's tiers are no wider than its leaves. That excludes a mesh with a few hosts here and there.
	level := g.hopsFrom(leaves...)
	tiers := slices.Max(level) + 1
	return tiers > 1 && len(leaves)*tiers >= g.size() && g.layered(level)
}
