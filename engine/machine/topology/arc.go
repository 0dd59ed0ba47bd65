package topology

// Arc numbers one direction of any cable. The links between switches come first, under their own numbers,
// then the way up from each NIC to its switch, then the way down to each NIC.
type Arc int32

// Arcs returns the number of arcs.
func (m *Machine) Arcs() int { return m.Links() + 2*m.NICs() }

// FromNIC returns the arc from a NIC to its switch.
func (m *Machine) FromNIC(n NIC) Arc { return Arc(m.Links() + int(n)) }

// ToNIC returns the arc from its switch to a NIC.
func (m *Machine) ToNIC(n NIC) Arc { return Arc(m.Links() + m.NICs() + int(n)) }

// Up returns the arc from a node's first NIC.
func (m *Machine) Up(n Node) Arc { return m.FromNIC(NIC(n)) }

// Down returns the arc to a node's first NIC.
func (m *Machine) Down(n Node) Arc { return m.ToNIC(NIC(n)) }
