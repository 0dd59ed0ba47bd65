package table

import "github.com/toruscope/toruscope/engine/machine/topology"

// tree holds the routes to one destination, by switch.
type tree struct {
	port []uint16 // counted from the switch's first edge; or unrouted or arrived
	lane []uint8  // or noLane
}

const (
	unrouted = 1<<16 - 1
	arrived  = unrouted - 1
	noLane   = 1<<8 - 1
)

func (t tree) routed(s topology.Switch) bool { return t.port[s] != unrouted }

// layout is one attempt to put every route in a lane.
type layout struct {
	*layers
	all      tree // by destination and then switch
	maxLanes int  // the attempt is given up when it needs more
	// By switch, for the destination in hand: the lanes that have all the turns of its route, and those that refuse one.
	holds, refuses []laneSet
}

func newLayout(g *graph, maxLanes int) *layout {
	n := g.switches()
	y := &layout{layers: newLayers(g), maxLanes: maxLanes, holds: make([]laneSet, n), refuses: make([]laneSet, n)}
	y.all = tree{make([]uint16, n*n), make([]uint8, n*n)}
	return y
}

func (y *layout) tree(to topology.Switch) tree {
	return tree{row(y.all.port, int(to), y.switches()), row(y.all.lane, int(to), y.switches())}
}

// next returns the edge by which a routed switch leaves.
func (y *layers) next(t tree, s topology.Switch) edge { return y.first[s] + edge(t.port[s]) }

func (y *layout) measure(to topology.Switch) {
	y.graph.measure(to)
	y.holds[to], y.refuses[to] = ^laneSet(0), 0
	y.work += len(y.head)
}

// sketch takes the paths of a pattern, and its lanes too if it is trusted to have chosen few.
// It returns the destinations that have routes left to lay.
func (y *layout) sketch(p pattern, trusted bool) (unfinished []topology.Switch) {
	for _, to := range y.working {
		y.measure(to)
		t, finished := y.tree(to), trusted
		for s := range t.port {
			t.port[s], t.lane[s] = unrouted, noLane
		}
		t.port[to], t.lane[to] = arrived, 0
		for _, s := range y.order[1:] {
			e, lane := p.step(t, s, to)
			if e == noEdge {
				finished = false
				continue
			}
			t.port[s], y.holds[s] = uint16(e-y.first[s]), 0
			if trusted {
				y.trust(t, s, lane)
			}
		}
		if !finished {
			unfinished = append(unfinished, to)
		}
	}
	for trusted && len(y.orders) < p.lanes() {
		y.openLane()
	}
	return unfinished
}

// trust puts the route of s in a lane with no search for a cycle.
func (y *layout) trust(t tree, s topology.Switch, lane int) {
	t.lane[s] = uint8(lane)
	for bit := laneSet(1) << lane; y.holds[s]&bit == 0; {
		y.holds[s] |= bit
		e := y.next(t, s)
		s = y.head[e]
		if t.port[s] != arrived {
			y.taken[y.turn(e, y.next(t, s))] |= bit
		}
	}
}

// lay finds lanes for the routes to one destination, and paths for those that have none.
// If sketched is false, it leaves the pattern's routes for later. It fails when it runs out of lanes.
func (y *layout) lay(to topology.Switch, sketched, others bool) bool {
	y.measure(to)
	t := y.tree(to)
	for _, s := range y.order[1:] {
		first, end := y.first[s], y.first[s+1]
		if t.routed(s) {
			first = y.next(t, s)
			end = first + 1
			y.holds[s], y.refuses[s] = y.through(t, first)
			if !sketched || t.lane[s] != noLane {
				continue
			}
		} else if !others {
			continue
		}
		if !y.place(t, s, first, end) {
			return false
		}
	}
	return true
}

// through returns the lanes that hold, and that refuse, the route that takes e and then follows the tree.
func (y *layout) through(t tree, e edge) (holds, refuses laneSet) {
	s := y.head[e]
	if t.port[s] == arrived {
		return y.holds[s], 0
	}
	turn := y.turn(e, y.next(t, s))
	return y.holds[s] & y.taken[turn], y.refuses[s] | y.refused[turn]
}

// place routes s by one of a range of its edges. It tries lanes in order, so that late ones stay free for
// hard routes; in each it prefers a path that needs no new turn.
func (y *layout) place(t tree, s topology.Switch, first, end edge) bool {
	var held laneSet
	heldBy := noEdge
	for e := first; e < end; e++ {
		if !y.closer(s, e) {
			continue
		}
		if holds, _ := y.through(t, e); holds&y.open() != 0 && (heldBy == noEdge || holds.lowest() < held.lowest()) {
			held, heldBy = holds, e
		}
	}
	if heldBy != noEdge {
		y.settle(t, s, heldBy, held.lowest())
		return true
	}
	for lane := range y.maxLanes {
		if lane == len(y.orders) {
			y.openLane()
		}
		for e := first; e < end; e++ {
			if !y.closer(s, e) {
				continue
			}
			if _, refuses := y.through(t, e); refuses>>lane&1 == 0 && y.admit(t, e, lane) {
				y.settle(t, s, e, lane)
				return true
			}
		}
	}
	return false
}

// admit adds to a lane the turns of the route that takes e and then follows the tree, all or none.
func (y *layers) admit(t tree, e edge, lane int) bool {
	for s := y.head[e]; t.port[s] != arrived; s = y.head[e] {
		f := y.next(t, s)
		y.work++
		if !y.take(lane, e, f) {
			y.undo(lane)
			return false
		}
		e = f
	}
	y.keep()
	return true
}

// settle records that s leaves by e, in a lane that has the turns of the route.
func (y *layout) settle(t tree, s topology.Switch, e edge, lane int) {
	t.port[s], t.lane[s] = uint16(e-y.first[s]), uint8(lane)
	bit := laneSet(1) << lane
	for at := y.head[e]; y.holds[at]&bit == 0; at = y.head[y.next(t, at)] {
		y.holds[at] |= bit
	}
	y.holds[s], y.refuses[s] = y.through(t, e)
}
