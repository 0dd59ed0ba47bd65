package table

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
)

// loopBreaker gives DFSSSP's routes their lanes. All start in the first. While a lane has a credit loop,
// the routes of the loop's least used turn move to the next lane.
type loopBreaker struct {
	*graph
	table    *Table
	isEnd    []bool            // by switch: routes begin and end there
	switchOf []topology.Switch // by target
	lane     uint8             // being cleared
	// The turn from link a to link b is number turnBase[a] + b.
	turnBase   []int32
	here, next []int32 // by turn: its routes in this lane, and in the next

	// The depth-first search for loops.
	state []searchState // by link
	path  []pathLink
}

type searchState uint8

const (
	unvisited searchState = iota
	onPath
	loopFree // which it stays, since a lane only loses turns
)

// pathLink is a link of the search's path, with the link after it that is being tried.
type pathLink struct{ link, onward topology.Link }

func breakLoops(g *graph, t *Table, ends []topology.Switch) error {
	m := g.m
	b := &loopBreaker{graph: g, table: t, isEnd: make([]bool, m.Switches()), turnBase: make([]int32, m.Links()), state: make([]searchState, m.Links())}
	turns := int32(0)
	for l, s := range m.To {
		if s != topology.NoSwitch {
			b.turnBase[l] = turns - int32(m.First[s])
			turns += int32(m.First[s+1] - m.First[s])
		}
	}
	b.here, b.next, t.lane = make([]int32, turns), make([]int32, turns), make([]uint8, len(t.port))
	for s := range topology.Switch(m.Switches()) {
		for target := t.firstTarget[s]; target < t.firstTarget[s+1]; target++ {
			b.switchOf = append(b.switchOf, s)
		}
	}
	for _, to := range ends {
		b.isEnd[to] = true
		for target := t.firstTarget[to]; target < t.firstTarget[to+1]; target++ {
			for _, from := range ends {
				b.eachTurn(target, from, func(turn int32) { b.here[turn]++ })
			}
		}
	}
	for b.clearLane() {
		if t.lanes++; t.lanes > MaxLanes {
			return fmt.Errorf("its paths need more than the limit of %d lanes", MaxLanes)
		}
		b.lane, b.here, b.next = b.lane+1, b.next, b.here
		clear(b.next)
	}
	return nil
}

func (b *loopBreaker) turn(p pathLink) int32 { return b.turnBase[p.link] + int32(p.onward) }

func (b *loopBreaker) eachTurn(target int32, from topology.Switch, visit func(turn int32)) {
	for at, before := from, topology.Link(-1); at != b.switchOf[target]; at = b.m.To[before] {
		l := b.table.link(target, at)
		if before >= 0 {
			visit(b.turn(pathLink{before, l}))
		}
		before = l
	}
}

// clearLane breaks all the loops of the lane, and reports whether there were any.
func (b *loopBreaker) clearLane() (moved bool) {
	clear(b.state)
	for l, s := range b.m.To {
		for s != topology.NoSwitch && b.state[l] == unvisited {
			for b.push(topology.Link(l)); len(b.path) > 0; {
				moved = b.advance() || moved
			}
		}
	}
	return moved
}

func (b *loopBreaker) push(l topology.Link) {
	b.state[l], b.path = onPath, append(b.path, pathLink{l, b.m.First[b.m.To[l]]})
}

// advance takes one step of the search, and reports whether it broke a loop.
func (b *loopBreaker) advance() bool {
	last := &b.path[len(b.path)-1]
	switch {
	case last.onward == b.m.First[b.m.To[last.link]+1]:
		b.state[last.link], b.path = loopFree, b.path[:len(b.path)-1]
	case b.here[b.turn(*last)] == 0 || b.state[last.onward] == loopFree:
		last.onward++
	case b.state[last.onward] == unvisited:
		b.push(last.onward)
	default:
		loop := b.path[slices.IndexFunc(b.path, func(p pathLink) bool { return p.link == last.onward }):]
		b.moveUp(slices.MinFunc(loop, func(p, q pathLink) int { return int(b.here[b.turn(p)] - b.here[b.turn(q)]) }))
		// The search goes on from the first turn of its path that has gone.
		kept := 1 + slices.IndexFunc(b.path, func(p pathLink) bool { return b.here[b.turn(p)] == 0 })
		for _, p := range b.path[kept:] {
			b.state[p.link] = unvisited
		}
		b.path = b.path[:kept]
		return true
	}
	return false
}

// moveUp moves all the routes that take a turn to the next lane.
func (b *loopBreaker) moveUp(turn pathLink) {
	m, t := b.m, b.table
	before, middle := m.From(turn.link), m.To[turn.link]
	for i, to := range b.switchOf {
		if target := int32(i); t.link(target, before) == turn.link && t.link(target, middle) == turn.onward && to != before && to != middle && b.isEnd[to] {
			b.moveBranch(target, before)
		}
	}
}

// moveBranch moves the routes to a target that pass a switch.
func (b *loopBreaker) moveBranch(target int32, s topology.Switch) {
	if lane := &row(b.table.lane, int(target), b.switches())[s]; *lane == b.lane && b.isEnd[s] {
		*lane++
		b.eachTurn(target, s, func(turn int32) {
			b.here[turn]--
			b.next[turn]++
		})
	}
	for _, neighbour := range b.head[b.first[s]:b.first[s+1]] {
		if neighbour != b.switchOf[target] && b.m.To[b.table.link(target, neighbour)] == s {
			b.moveBranch(target, neighbour)
		}
	}
}
