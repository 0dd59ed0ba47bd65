package lattice

import (
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
)

// survey guesses the shape from one seed. It pairs the seed's links into axes, and follows each axis straight
// on until it ends or comes round. Damage on the way makes it give up, or guess wrong, which placing then shows.
func (n *neighbourhoods) survey(g *graph, seed int) (shape, bool) {
	var s shape
	cells := 1
	for i := range g.degree(seed) {
		back, count := n.matrices[seed].opposite(i)
		if count > 1 {
			return nil, false
		}
		if count == 1 && back < i {
			continue // the same axis, from its other side
		}
		ahead, ring, ok := n.follow(g, seed, i)
		a := axis{size: ahead + 1, wrap: ring}
		if ok && !ring && count == 1 {
			var behind int
			behind, _, ok = n.follow(g, seed, back)
			a.size += behind
		}
		cells *= a.size
		if !ok || cells > 2*g.size() {
			return nil, false
		}
		s = append(s, a)
	}
	stable.SortFunc(s, compareAxes)
	return s, true
}

// follow counts the switches that lie straight ahead of the seed through its link i.
func (n *neighbourhoods) follow(g *graph, seed, i int) (ahead int, ring, ok bool) {
	for from, v := seed, g.adjacent[seed][i]; ahead < g.size(); {
		if v == seed {
			return ahead, true, true
		}
		ahead++
		on, count := n.matrices[v].opposite(slices.Index(g.adjacent[v], from))
		if count != 1 {
			return ahead, false, count == 0
		}
		from, v = v, g.adjacent[v][on]
	}
	return 0, false, false
}
