package topology

// Trunks returns, by link, the first link of its trunk. A trunk is a set of links among which minimal routes may
// choose freely: those from one leaf, or from the switches above the same leaves, to the next level of a tree,
// and those from one group of a dragonfly to another. Any other link is a trunk of its own.
func (m *Machine) Trunks() []Link {
	peers := m.peerSets()
	trunks, first := make([]Link, m.Links()), map[[2]Switch]Link{}
	for s := range Switch(m.Switches()) {
		for l := m.First[s]; l < m.First[s+1]; l++ {
			trunks[l] = l
			if to := m.To[l]; peers != nil && to != NoSwitch && peers[s] != peers[to] {
				ends := [2]Switch{peers[s], peers[to]}
				if _, seen := first[ends]; !seen {
					first[ends] = l
				}
				trunks[l] = first[ends]
			}
		}
	}
	return trunks
}

// peerSets returns, by switch, the first of the switches that can stand in for it on a route, or nil if the machine has no such sets.
func (m *Machine) peerSets() []Switch {
	if m.Layout.Group == nil {
		return nil
	}
	// A set is known by its level and by what lies lowest in it: a leaf, or in a dragonfly the group.
	peers, lowest, first := make([]Switch, m.Switches()), make([]int32, m.Switches()), map[[2]int32]Switch{}
	for s := range Switch(m.Switches()) {
		set := [2]int32{0, m.Layout.Group[s]}
		if levels := m.Layout.Level; levels != nil {
			lowest[s] = int32(s)
			for l := m.First[s]; l < m.First[s+1]; l++ {
				if to := m.Meant(l); levels[to] < levels[s] { // lower levels are numbered first
					lowest[s] = min(lowest[s], lowest[to])
				}
			}
			set = [2]int32{levels[s], lowest[s]}
		}
		if _, seen := first[set]; !seen {
			first[set] = s
		}
		peers[s] = first[set]
	}
	return peers
}
