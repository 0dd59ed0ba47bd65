package topology

import "slices"

// Unreached is the distance of a switch to which no working links lead.
const Unreached = -1

// Distances returns, by switch, the fewest hops from any of the roots.
func (m *Machine) Distances(roots ...Switch) []int32 {
	distance := m.unreached()
	m.flood(distance, roots)
	return distance
}

// Parts returns the sets of working switches that links hold together, in the order of their lowest switches.
func (m *Machine) Parts() [][]Switch {
	distance := m.unreached()
	var parts [][]Switch
	for s := range Switch(m.Switches()) {
		if distance[s] == Unreached && !m.Failed(s) {
			parts = append(parts, m.flood(distance, []Switch{s}))
		}
	}
	return parts
}

// Edge returns the switches that hold nodes, in ascending order.
func (m *Machine) Edge() []Switch {
	var edge []Switch
	for n, h := range m.Hosts {
		if n == 0 || h.Switch != m.Hosts[n-1].Switch {
			edge = append(edge, h.Switch)
		}
	}
	return edge
}

func (m *Machine) unreached() []int32 { return slices.Repeat([]int32{Unreached}, m.Switches()) }

// flood fills in distances breadth first, and returns the switches that it reached.
func (m *Machine) flood(distance []int32, roots []Switch) []Switch {
	queue := slices.Clone(roots)
	for _, s := range roots {
		distance[s] = 0
	}
	for i := 0; i < len(queue); i++ {
		s := queue[i]
		for _, to := range m.To[m.First[s]:m.First[s+1]] {
			if to != NoSwitch && distance[to] == Unreached {
				distance[to] = distance[s] + 1
				queue = append(queue, to)
			}
		}
	}
	return queue
}
