package table

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// ringWalker chooses the hops of torus-2QoS.
type ringWalker struct {
	*graph
	rings []ring
	// By direction:
	step  []edge // or noEdge
	reach []int  // how many hops work, one after another
}

// direction numbers the ways out of all switches: up or down each dimension.
func (w *ringWalker) direction(s topology.Switch, dim int, down bool) int {
	i := 2 * (int(s)*len(w.rings) + dim)
	if down {
		i++
	}
	return i
}

func newRingWalker(g *graph, rings []ring) *ringWalker {
	directions := 2 * len(rings) * g.switches()
	w := &ringWalker{graph: g, rings: rings, step: slices.Repeat([]edge{noEdge}, directions), reach: make([]int, directions)}
	each := func(visit func(s topology.Switch, dim int, down bool)) {
		for _, s := range g.working {
			for dim := range rings {
				visit(s, dim, false)
				visit(s, dim, true)
			}
		}
	}
	each(func(s topology.Switch, dim int, down bool) {
		r, place := rings[dim], rings[dim].place(s)+1
		if down {
			place -= 2
		}
		if i := slices.Index(g.head[g.first[s]:g.first[s+1]], r.at(s, place)); i >= 0 && (r.wraps || 0 <= place && place < r.size) {
			w.step[w.direction(s, dim, down)] = g.first[s] + edge(i)
		}
	})
	each(func(s topology.Switch, dim int, down bool) {
		start := w.direction(s, dim, down)
		for e := w.step[start]; e != noEdge && w.reach[start] < rings[dim].size; e = w.step[w.direction(g.head[e], dim, down)] {
			w.reach[start]++
		}
	})
	return w
}

// checkFaults refuses a ring that is in pieces, and failed switches that early turns would close a credit loop around.
func (w *ringWalker) checkFaults() error {
	m := w.m
	for _, s := range m.Damage.Switches {
		if first, last := m.Damage.Switches[0], w.rings[len(w.rings)-1]; last.at(s, 0) != last.at(first, 0) {
			return fmt.Errorf("it can pass several failed switches only if they are neighbours along the last dimension, which %s and %s are not", m.Position(first), m.Position(s))
		}
	}
	for dim, r := range w.rings {
		ends := map[topology.Switch]topology.Switch{} // by the start of each ring: the switch at the upper end of a piece
		for _, s := range w.working {
			if w.step[w.direction(s, dim, false)] != noEdge {
				continue
			}
			if other, cut := ends[r.at(s, 0)]; cut {
				return fmt.Errorf("it keeps a route in its ring, and the faults cut the ring through %s and %s into pieces", m.Position(other), m.Position(s))
			}
			ends[r.at(s, 0)] = s
		}
	}
	return nil
}

// next returns the edge from one switch towards another, in the first dimension in which it can get closer.
func (w *ringWalker) next(at, to topology.Switch) edge {
	for dim, r := range w.rings {
		hops, _ := r.shortest(r.place(at), r.place(to))
		short, long := w.direction(at, dim, hops < 0), w.direction(at, dim, hops > 0)
		switch hops = max(hops, -hops); {
		case hops == 0:
		case w.reach[short] >= hops:
			return w.step[short]
		case w.reach[long] >= r.size-hops:
			return w.step[long]
		case w.reach[short] > 0: // the switch at which it would turn has failed, and it goes as near to that as it can
			return w.step[short]
		}
	}
	return noEdge
}

// fill sets the ports of a table. At each switch, the destinations take turns on parallel cables.
func (w *ringWalker) fill(t *Table) error {
	turns := make([]int32, len(w.head))
	for _, to := range w.working {
		for _, s := range w.working {
			if s == to {
				continue
			}
			e := w.next(s, to)
			if e == noEdge {
				return noRoute(w.m, s, to)
			}
			for target := t.firstTarget[to]; target < t.firstTarget[to+1]; target++ {
				t.setLink(target, s, w.cables[e][int(turns[e])%len(w.cables[e])])
				turns[e]++
			}
		}
	}
	return nil
}
