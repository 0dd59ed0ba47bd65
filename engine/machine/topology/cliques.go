package topology

import "github.com/toruscope/toruscope/engine/support/whole"

// NewHypercube builds a machine that is numbered like a grid, but has every dimension fully connected.
// Port k0 + ... + k(i-1) + y leads to coordinate y of dimension i.
func NewHypercube(shape []int, c GridCabling) *Machine {
	m := newCliques(Hypercube, shape, c)
	for s := range Switch(whole.Product(shape)) {
		m.addCliquePorts(s, shape)
		m.endSwitch()
	}
	return m
}

// NewFullyConnected builds switches that are all joined to each other. Port i leads to switch i.
func NewFullyConnected(switches int, c GridCabling) *Machine {
	m := NewHypercube([]int{switches}, c)
	m.Name = FullyConnected
	return m
}

// newCliques returns a machine with its nodes and one class of cable per dimension, but no switches yet.
func newCliques(name string, shape []int, c GridCabling) *Machine {
	m := &Machine{Name: name, First: []Link{0}, Layout: Layout{Shape: shape}}
	for dim := range shape {
		m.Cables = append(m.Cables, bundle(c.Bandwidth, c.Redundant[dim]))
	}
	m.addHosts(whole.Product(shape), c.Concentration, bundle(c.Bandwidth, c.Ejection))
	return m
}

// addCliquePorts gives s a port for every coordinate of every dimension. The port for its own stays empty.
func (m *Machine) addCliquePorts(s Switch, shape []int) {
	stride := 1
	for dim, k := range shape {
		x := int(s) / stride % k
		for y := range k {
			to := s + Switch((y-x)*stride)
			if y == x {
				to = NoSwitch
			}
			m.addPort(to, Class(dim))
		}
		stride *= k
	}
}

// NewStar builds one switch with all the nodes on it.
func NewStar(c GridCabling) *Machine {
	m := &Machine{Name: Star, First: []Link{0, 0}}
	m.addHosts(1, c.Concentration, bundle(c.Bandwidth, c.Ejection))
	return m
}

// addPort adds a port to the switch that is being wired.
func (m *Machine) addPort(to Switch, class Class) {
	m.To = append(m.To, to)
	m.Class = append(m.Class, class)
}

// endSwitch closes the switch that is being wired, and begins the next.
func (m *Machine) endSwitch() { m.First = append(m.First, Link(len(m.To))) }

// addHosts hangs the same number of nodes on each of the first switches.
func (m *Machine) addHosts(switches, each int, cable Cable) {
	class := Class(len(m.Cables))
	m.Cables = append(m.Cables, cable)
	m.Hosts = make([]Host, switches*each)
	for n := range m.Hosts {
		m.Hosts[n] = Host{Switch: Switch(n / each), Class: class}
	}
}
