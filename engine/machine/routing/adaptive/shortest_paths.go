package adaptive

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
)

// maxSearched is the limit on the switches of a machine whose shortest paths are found by search. They take a byte for each pair.
const maxSearched = 1 << 13

// maxLanes keeps a lane within a Mark.
const maxLanes = 64

func checkSearchable(m *topology.Machine) error {
	if m.Switches() > maxSearched {
		return fmt.Errorf("the machine has %d switches, over the limit of %d for a search of all its shortest paths", m.Switches(), maxSearched)
	}
	return nil
}

// shortest has every shortest path of any machine as a way.
//
// Switches are ranked by their hops from the nearest node, and then by number. A path that climbs and then descends
// closes no credit loop, so a packet takes the next lane only where it climbs after descending. On a tree it never does.
// Mark is twice the lane, and 1 more while the packet descends.
type shortest struct {
	m         *topology.Machine
	height    []int32   // by switch
	distances [][]uint8 // by destination and switch
	lanes     int
}

func newShortest(m *topology.Machine) (*shortest, error) {
	if err := checkSearchable(m); err != nil {
		return nil, err
	}
	edge, order := m.Edge(), m.Working()
	for _, nic := range m.MoreNICs {
		if !slices.Contains(edge, nic.Switch) {
			edge = append(edge, nic.Switch)
		}
	}
	r := &shortest{m: m, height: m.Distances(edge...), distances: make([][]uint8, m.Switches()), lanes: 1}
	rises := make([][2]int, m.Switches()) // the most lanes still to come, for a packet that has climbed to a switch and for one that has descended
	for _, to := range edge {
		distance := m.Distances(to)
		r.distances[to] = modulo256(distance)
		stable.SortFunc(order, func(a, b topology.Switch) int { return int(distance[a] - distance[b]) })
		for _, at := range order {
			rises[at] = [2]int{}
			for _, next := range m.To[m.First[at]:m.First[at+1]] {
				if next == topology.NoSwitch || distance[next] >= distance[at] {
					continue
				}
				most := [2]int{rises[next][1], rises[next][1]}
				if r.climbs(at, next) {
					most = [2]int{rises[next][0], rises[next][0] + 1}
				}
				rises[at] = [2]int{max(rises[at][0], most[0]), max(rises[at][1], most[1])}
			}
			if r.height[at] == 0 {
				r.lanes = max(r.lanes, 1+rises[at][0])
			}
		}
	}
	if r.lanes > maxLanes {
		return nil, fmt.Errorf("ecmp needs %d lanes on this machine, over the limit of %d", r.lanes, maxLanes)
	}
	return r, nil
}

// climbs reports whether a hop leads to a higher rank. The up/down rule calls that descending, as it counts from a root.
func (r *shortest) climbs(at, next topology.Switch) bool { return routing.Descends(r.height, at, next) }

func (r *shortest) way(_ *steering, at, to topology.Switch, p routing.Progress, turn int) (routing.Step, int) {
	var room [64]topology.Link
	links := appendNearer(room[:0], r.m, r.distances[to], at)
	l, descending := links[turn%len(links)], p.Mark%2 == 1
	if r.climbs(at, r.m.To[l]) == descending {
		p.Mark++
	}
	return routing.Step{Hop: routing.Hop{Link: l, Lane: routing.Lane(p.Mark / 2)}, Progress: p}, len(links)
}

// modulo256 shortens distances to a byte each, which is still enough to compare those of neighbours.
func modulo256(distances []int32) []uint8 {
	short := make([]uint8, len(distances))
	for i, hops := range distances {
		short[i] = uint8(hops)
	}
	return short
}

// appendNearer appends the working links of a switch that lead to one with a smaller distance.
func appendNearer(links []topology.Link, m *topology.Machine, distance []uint8, at topology.Switch) []topology.Link {
	for l := m.First[at]; l < m.First[at+1]; l++ {
		if next := m.To[l]; next != topology.NoSwitch && distance[next]+1 == distance[at] {
			links = append(links, l)
		}
	}
	return links
}
