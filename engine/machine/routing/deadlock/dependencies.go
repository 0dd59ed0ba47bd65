package deadlock

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// channel numbers a lane of a link: link*lanes + lane.
type channel int32

// dependencies is the channel dependency graph.
type dependencies struct {
	m       *topology.Machine
	lanes   channel
	highest routing.Lane
	// Bit base[c] + d says that c depends on d, which is one of the channels out of the switch that c leads to.
	base []int32
	bits []uint64
}

func newDependencies(m *topology.Machine, lanes int) (*dependencies, error) {
	turns := 0.0
	for s := range m.Switches() {
		channels := float64(m.First[s+1]-m.First[s]) * float64(lanes)
		turns += channels * channels
	}
	if turns > MaxTurns {
		return nil, fmt.Errorf("the machine has %.0f pairs of channels, over the limit of %d for a check", turns, MaxTurns)
	}
	g := &dependencies{m: m, lanes: channel(lanes), base: make([]int32, m.Links()*lanes)}
	next := int32(0)
	for c := range g.base {
		first, end := g.after(channel(c))
		g.base[c] = next - int32(first)
		next += int32(end - first)
	}
	g.bits = make([]uint64, next/64+1)
	return g, nil
}

// after returns the range of the channels on which c could depend.
func (g *dependencies) after(c channel) (first, end channel) {
	s := g.m.To[c/g.lanes]
	if s == topology.NoSwitch {
		return 0, 0
	}
	return channel(g.m.First[s]) * g.lanes, channel(g.m.First[s+1]) * g.lanes
}

func (g *dependencies) addRoute(route []routing.Hop) {
	before := channel(-1)
	for _, h := range route {
		c := g.use(h)
		if before >= 0 {
			g.depend(before, c)
		}
		before = c
	}
}

// use returns the channel of a hop that some route takes.
func (g *dependencies) use(h routing.Hop) channel {
	g.highest = max(g.highest, h.Lane)
	return channel(h.Link)*g.lanes + channel(h.Lane)
}

func (g *dependencies) depend(c, on channel) {
	bit := uint32(g.base[c] + int32(on))
	g.bits[bit/64] |= 1 << (bit % 64)
}

// each visits the channels on which c depends.
func (g *dependencies) each(c channel, visit func(channel)) {
	for d, end := g.after(c); d < end; d++ {
		if bit := uint32(g.base[c] + int32(d)); g.bits[bit/64]>>(bit%64)&1 != 0 {
			visit(d)
		}
	}
}

// shortestCycle searches from each channel that may be on a cycle, and then removes it with all that only it held up.
func (g *dependencies) shortestCycle() []routing.Hop {
	// A channel that nothing waits for is on no cycle.
	waiters := make([]int32, len(g.base))
	for c := range channel(len(waiters)) {
		g.each(c, func(d channel) { waiters[d]++ })
	}
	const removed = -1
	remove := func(c channel) {
		waiters[c] = removed
		for stack := []channel{c}; len(stack) > 0; {
			c, stack = stack[len(stack)-1], stack[:len(stack)-1]
			g.each(c, func(d channel) {
				waiters[d]--
				if waiters[d] == 0 {
					waiters[d] = removed
					stack = append(stack, d)
				}
			})
		}
	}
	for c := range channel(len(waiters)) {
		if waiters[c] == 0 {
			remove(c)
		}
	}
	var best []routing.Hop
	for c := range channel(len(waiters)) {
		if waiters[c] > 0 {
			if cycle := g.cycleThrough(c, waiters, len(best)); cycle != nil {
				best = cycle
			}
			remove(c)
		}
	}
	return best
}

// cycleThrough returns a shortest cycle through start among the channels with waiters, if it beats a length that is not 0.
func (g *dependencies) cycleThrough(start channel, waiters []int32, toBeat int) []routing.Hop {
	cameFrom := map[channel]channel{}
	level := []channel{start}
	for length := 1; len(level) > 0 && length != toBeat; length++ {
		var next []channel
		for _, c := range level {
			g.each(c, func(d channel) {
				if _, seen := cameFrom[d]; !seen && waiters[d] > 0 {
					cameFrom[d] = c
					next = append(next, d)
				}
			})
		}
		if c, closed := cameFrom[start]; closed {
			cycle := make([]routing.Hop, 0, length)
			for ; len(cycle) < length; c = cameFrom[c] {
				cycle = append(cycle, routing.Hop{Link: topology.Link(c / g.lanes), Lane: routing.Lane(c % g.lanes)})
			}
			slices.Reverse(cycle)
			return cycle
		}
		level = next
	}
	return nil
}
