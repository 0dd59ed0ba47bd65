package topology

// Arc numbers one direction of any cable. The links between switches come first, under their own numbers,
// then the way up from each node to its switch, then the way down to each node.
type Arc int32

// Arcs returns the number of arcs.
func (m *Machine) Arcs() int { return m.Links() + 2*m.Nodes() }

// Up returns the arc from a node to its switch.
func (m *Machine) Up(n Node) Arc { return Arc(m.Links() + int(n)) }

// Down returns the arc from its switch to a node.
func (m *Machine) Down(n Node) Arc { return Arc(m.Links() + m.Nodes() + int(n)) }
