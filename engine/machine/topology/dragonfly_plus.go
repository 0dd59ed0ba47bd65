package topology

// NewDragonflyPlus builds groups of leaves and spines, as many of each and fully joined. Nodes hang on the leaves.
// The spines are joined between groups as the switches of the dragonfly p are.
//
// All leaves are numbered before all spines, both group by group. Port i of a leaf leads to spine i of its group,
// and port i of a spine to leaf i. A spine's global ports follow those.
func NewDragonflyPlus(p DragonflyPlan, c GridCabling) *Machine {
	size := Switch(p.GroupSize())
	leaves := size * Switch(p.Groups())
	m := newTree(int(leaves), c)
	m.Name = DragonflyPlus
	for leaf := range leaves {
		for i := range size {
			m.addPort(leaves+leaf/size*size+i, 0)
		}
		m.endTreeSwitch(0, int(leaf/size))
	}
	returns := p.returnPorts()
	var peers []Switch
	for spine := range leaves {
		for i := range size {
			m.addPort(spine/size*size+i, 0)
		}
		peers = append(p.Peers(peers[:0], spine), returns[spine]...)
		for _, to := range peers {
			m.addPort(leaves+to, 0)
		}
		m.endTreeSwitch(1, int(spine/size))
	}
	return m
}
