package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// FatTree is OpenSM's ftree (Zahavi, Johnson, Kerbyson and Lang, "Optimized InfiniBand fat-tree routing for shift all-to-all
// communication patterns", 2010). Each node is given one way down from the top, on the links that have the fewest such ways,
// and all routes to it climb to meet that way. Routes go up and then down, so one lane is safe. They join only the nodes.
func FatTree(m *topology.Machine) (routing.Router, error) {
	if err := cmp.Or(CheckFatTree(m), checkSize(m)); err != nil {
		return nil, err
	}
	n := m.Switches()
	f := &fatTree{
		graph: newGraph(m), table: newTable(m, "ftree"), level: m.Layout.Level,
		ways: make([]int32, m.Links()), waysAt: make([]int32, n), load: make([]float64, m.Links()),
		hops: make([]int32, n), descends: make([]bool, n), meetsWay: make([]bool, n), sources: make([]int32, n),
	}
	edge := m.Edge()
	for _, to := range edge {
		f.measure(to)
		if i := slices.IndexFunc(edge, func(s topology.Switch) bool { return f.hops[s] == topology.Unreached }); i >= 0 {
			return nil, fmt.Errorf("no route from %s to %s goes only up and then down", m.SwitchName(edge[i]), m.SwitchName(to))
		}
		for target := f.table.firstTarget[to]; target < f.table.firstTarget[to+1]; target++ {
			f.layWay(target, to)
			f.routeTo(target)
		}
	}
	return betweenNodes{f.table, f.table}, nil
}

// CheckFatTree says why m is no fat tree, if it is none.
func CheckFatTree(m *topology.Machine) error {
	level := m.Layout.Level
	switch {
	case level == nil:
		return errors.New("it needs a fat tree")
	case m.MoreNICs != nil:
		return errors.New("it knows only one NIC in each node")
	}
	for s := range topology.Switch(m.Switches()) {
		for _, next := range m.To[m.First[s]:m.First[s+1]] {
			if next != topology.NoSwitch && level[next] == level[s] {
				return fmt.Errorf("it needs a fat tree, and a cable joins %s and %s on one level", m.SwitchName(s), m.SwitchName(next))
			}
		}
	}
	return nil
}

type fatTree struct {
	*graph
	table  *Table
	level  []int32
	ways   []int32   // by link: the ways down that it is a part of
	waysAt []int32   // by switch
	load   []float64 // by link: its pairs of nodes, for its bandwidth

	// By switch, for one destination.
	hops     []int32
	descends []bool // it is above the destination
	meetsWay []bool // it is on the way down, or can climb to it
	sources  []int32
}

// measure sets hops and descends, and sets order to the switches that have a route, each after those that it may send to.
func (f *fatTree) measure(to topology.Switch) {
	for s := range f.hops {
		f.hops[s], f.descends[s] = topology.Unreached, false
	}
	f.hops[to], f.descends[to], f.order = 0, true, append(f.order[:0], to)
	for i := 0; i < len(f.order); i++ {
		s := f.order[i]
		for _, before := range f.head[f.first[s]:f.first[s+1]] {
			if above := f.level[before] > f.level[s]; f.hops[before] == topology.Unreached && (f.descends[s] || !above) {
				f.hops[before], f.descends[before], f.order = f.hops[s]+1, above, append(f.order, before)
			}
		}
	}
}

// leadsOn says whether a route may take a link out of s.
func (f *fatTree) leadsOn(s topology.Switch, l topology.Link) bool {
	next := f.m.To[l]
	return next != topology.NoSwitch && f.hops[next] == f.hops[s]-1 && f.level[next] < f.level[s] == f.descends[s] && (f.descends[next] || !f.descends[s])
}

// layWay chooses a target's way down, from the bottom. Of equally used links it takes the one from the least used switch.
func (f *fatTree) layWay(target int32, s topology.Switch) {
	m := f.m
	clear(f.meetsWay)
	for f.meetsWay[s] = true; ; {
		var best topology.Link
		top := topology.NoSwitch
		for _, above := range f.head[f.first[s]:f.first[s+1]] {
			for l := m.First[above]; l < m.First[above+1] && f.descends[above] && f.hops[above] > f.hops[s]; l++ {
				if m.To[l] == s && (top == topology.NoSwitch || cmp.Or(f.ways[l]-f.ways[best], f.waysAt[above]-f.waysAt[top], int32(above-top)) < 0) {
					best, top = l, above
				}
			}
		}
		if top == topology.NoSwitch {
			return
		}
		f.table.setLink(target, top, best)
		f.ways[best] += f.table.nodesAt[target]
		f.waysAt[top] += f.table.nodesAt[target]
		f.meetsWay[top], s = true, top
	}
}

// routeTo sets the other switches' links to a target. They meet its way down if they can, and among equals take the least loaded.
func (f *fatTree) routeTo(target int32) {
	m := f.m
	for _, s := range f.order {
		for l := m.First[s]; l < m.First[s+1] && !f.descends[s] && !f.meetsWay[s]; l++ {
			f.meetsWay[s] = f.leadsOn(s, l) && f.meetsWay[m.To[l]]
		}
	}
	copy(f.sources, f.nodes)
	for _, s := range slices.Backward(f.order[1:]) {
		best := f.table.link(target, s)
		if !f.descends[s] || !f.meetsWay[s] {
			best = f.leastLoaded(s)
			f.table.setLink(target, s, best)
		}
		f.load[best] += float64(f.sources[s]) * float64(f.table.nodesAt[target]) / rate(m, best)
		f.sources[m.To[best]] += f.sources[s]
	}
}

func (f *fatTree) leastLoaded(s topology.Switch) topology.Link {
	m, best := f.m, topology.Link(-1)
	for l := m.First[s]; l < m.First[s+1]; l++ {
		if f.leadsOn(s, l) && (f.meetsWay[m.To[l]] || !f.meetsWay[s]) && (best < 0 || f.load[l] < f.load[best]) {
			best = l
		}
	}
	return best
}
