package table

import "math/bits"

// laneSet has a bit for each lane.
type laneSet uint64

func (s laneSet) lowest() int { return bits.TrailingZeros64(uint64(s)) }

// layers holds, for each lane, the turns that its routes take: from an edge into a switch to an edge out of it.
// They are the arcs of the lane's dependency graph, which stays acyclic.
type layers struct {
	*graph
	// The turn from e to f is number turnBase[e] + f.
	turnBase []int32
	taken    []laneSet // by turn
	refused  []laneSet // by turn: it would close a cycle, and always will, as turns that routes use are never given back
	orders   []edgeOrder

	work int // steps spent, which bounds the search in a way that is the same on every computer

	pending []int32 // turns taken for a route that may yet be refused
	mark    []int32 // by edge: the search that last reached it
	search  int32
	stack   []edge
}

// edgeOrder is a topological order of a lane's graph: every turn leads to a later edge.
// A new turn that agrees with it needs no search for a cycle.
type edgeOrder struct {
	place []int32 // by edge
	at    []edge  // by place
	spent int     // steps of search
}

// patience is the number of steps after which a lane's order is frozen: it then takes only the turns that
// agree with it. That may cost a lane, but in a large tree each failed search would cross the whole machine.
const patience = 64 << 20

func newLayers(g *graph) *layers {
	y := &layers{graph: g, turnBase: make([]int32, len(g.head)), mark: make([]int32, len(g.head))}
	turns := int32(0)
	for e, s := range g.head {
		y.turnBase[e] = turns - int32(g.first[s])
		turns += int32(g.first[s+1] - g.first[s])
	}
	y.taken, y.refused = make([]laneSet, turns), make([]laneSet, turns)
	return y
}

func (y *layers) turn(e, f edge) int32 { return y.turnBase[e] + int32(f) }

// open returns the set of the lanes in use.
func (y *layers) open() laneSet { return 1<<len(y.orders) - 1 }

// openLane adds the next lane, ordered to suit any turns that were put in it without a search.
func (y *layers) openLane() {
	lane, edges := laneSet(1)<<len(y.orders), len(y.head)
	waits := make([]int32, edges)
	eachTurn := func(e edge, visit func(f edge)) {
		for f, end := y.first[y.head[e]], y.first[y.head[e]+1]; f < end; f++ {
			if y.taken[y.turn(e, f)]&lane != 0 {
				visit(f)
			}
		}
	}
	for e := range edge(edges) {
		eachTurn(e, func(f edge) { waits[f]++ })
	}
	o := edgeOrder{place: make([]int32, edges), at: make([]edge, 0, edges)}
	for e := range edge(edges) {
		if waits[e] == 0 {
			o.at = append(o.at, e)
		}
	}
	for i := 0; i < len(o.at); i++ {
		o.place[o.at[i]] = int32(i)
		eachTurn(o.at[i], func(f edge) {
			waits[f]--
			if waits[f] == 0 {
				o.at = append(o.at, f)
			}
		})
	}
	y.orders = append(y.orders, o)
}

// take adds the turn from e to f to a lane, unless it would close a cycle. It lasts until undo or keep.
func (y *layers) take(lane int, e, f edge) bool {
	turn, bit := y.turn(e, f), laneSet(1)<<lane
	switch {
	case y.taken[turn]&bit != 0:
		return true
	case y.refused[turn]&bit != 0:
		return false
	case !y.reorder(lane, e, f):
		if len(y.pending) == 0 || y.orders[lane].spent > patience {
			y.refused[turn] |= bit
		}
		return false
	}
	y.taken[turn] |= bit
	y.pending = append(y.pending, turn)
	return true
}

func (y *layers) keep() { y.pending = y.pending[:0] }

// undo gives back the pending turns. The order stays valid, since it only loses constraints.
func (y *layers) undo(lane int) {
	for _, turn := range y.pending {
		y.taken[turn] &^= 1 << lane
	}
	y.keep()
}

// reorder puts e before f in a lane's order, and fails if f already leads to e.
// Only edges between the two in the order can be on such a path, or need to move.
func (y *layers) reorder(lane int, e, f edge) bool {
	o := &y.orders[lane]
	low, high := o.place[f], o.place[e]
	if low > high {
		return true
	}
	if o.spent > patience {
		return false
	}
	defer func(before int) { o.spent += y.work - before }(y.work)
	if y.leadsTo(lane, f, e) {
		return false
	}
	// What f leads to moves behind e, in its old order.
	moved, place := y.stack[:0], low
	for _, x := range o.at[low : high+1] {
		if y.mark[x] == y.search {
			moved = append(moved, x)
			continue
		}
		o.at[place], o.place[x] = x, place
		place++
	}
	for _, x := range moved {
		o.at[place], o.place[x] = x, place
		place++
	}
	y.stack, y.work = moved, y.work+int(high-low)/4
	return true
}

// leadsTo marks the edges that from leads to and that come before goal, and stops if it meets goal.
// It goes breadth first, because most cycles are short.
func (y *layers) leadsTo(lane int, from, goal edge) bool {
	place, bit := y.orders[lane].place, laneSet(1)<<lane
	y.search++
	y.mark[from] = y.search
	y.stack = append(y.stack[:0], from)
	for i := 0; i < len(y.stack); i++ {
		e := y.stack[i]
		first, end := y.first[y.head[e]], y.first[y.head[e]+1]
		y.work += int(end - first)
		for k, lanes := range y.taken[y.turn(e, first):y.turn(e, end)] {
			f := first + edge(k)
			if lanes&bit == 0 || place[f] > place[goal] || y.mark[f] == y.search {
				continue
			}
			if f == goal {
				return true
			}
			y.mark[f] = y.search
			y.stack = append(y.stack, f)
		}
	}
	return false
}
