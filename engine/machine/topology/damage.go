package topology

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toruscope/toruscope/engine/units"
)

// Damage lists what the config broke, and what a recovered lattice lacks.
type Damage struct {
	Switches []Switch // ascending; they keep their numbers, but have no links and no nodes
	Links    []Gap    // both directions of each, ascending; those of the switches above too
	Slow     []Link   // both directions of each, ascending; their Cable has the lower bandwidth
}

// Gap is a link that is out of use: Machine.To holds NoSwitch for it.
type Gap struct {
	Link Link
	To   Switch // where it would lead
}

// Intact reports whether every switch and link is there, at whatever speed.
func (d *Damage) Intact() bool { return len(d.Switches)+len(d.Links) == 0 }

// Failed reports whether s has failed, or is a gap in a recovered lattice.
func (m *Machine) Failed(s Switch) bool {
	_, found := slices.BinarySearch(m.Damage.Switches, s)
	return found
}

// Absent reports whether s is a gap in a recovered lattice, and so was never there to fail.
func (m *Machine) Absent(s Switch) bool { return m.Labels != nil && m.Labels.SwitchIDs[s] == "" }

// Working returns the switches that have not failed, in ascending order.
func (m *Machine) Working() []Switch {
	working := make([]Switch, 0, m.Switches())
	for s := range Switch(m.Switches()) {
		if !m.Failed(s) {
			working = append(working, s)
		}
	}
	return working
}

// Meant returns the far end of l even if l has failed, and NoSwitch if the port never had a cable.
func (m *Machine) Meant(l Link) Switch {
	if m.To[l] != NoSwitch {
		return m.To[l]
	}
	gaps := m.Damage.Links
	if i, found := slices.BinarySearchFunc(gaps, l, func(g Gap, l Link) int { return cmp.Compare(g.Link, l) }); found {
		return gaps[i].To
	}
	return NoSwitch
}

// Between returns the links from one switch to another, failed ones included.
func (m *Machine) Between(from, to Switch) []Link {
	var links []Link
	for l := m.First[from]; l < m.First[from+1]; l++ {
		if m.Meant(l) == to {
			links = append(links, l)
		}
	}
	return links
}

// Reverse returns the other direction of the cable of l.
// Builders list parallel cables in the same order at both ends, except round a ring of two.
func (m *Machine) Reverse(l Link) Link {
	from, to := m.From(l), m.Meant(l)
	if port := l - m.First[from]; m.Grid != nil && int(port) < 2*len(m.Grid.Shape) {
		return m.First[to] + (port ^ 1)
	}
	return m.Between(to, from)[slices.Index(m.Between(from, to), l)]
}

// Faults is what to break. Naming a link breaks both of its directions.
type Faults struct {
	Switches []Switch
	Links    []Link
	Slow     map[Link]Slowing // by either direction, but not both

	// The cables of nodes. A node whose cable has failed is left out.
	Nodes     []Node
	SlowNodes map[Node]Slowing

	LinkLatency units.Time // of the links that have none of their own
}

// Slowing leaves a cable a fraction of its bandwidth, and adds to its latency.
type Slowing struct {
	Fraction float64
	Delay    units.Time
}

// Speed returns the share of its bandwidth that faults have left a cable.
func (c Cable) Speed() float64 { return cmp.Or(c.Slowed, 1) }

// NICCable returns the cable of a NIC.
func (m *Machine) NICCable(n NIC) Cable { return m.Cables[m.Attachment(n).Class] }

// HasDelays reports whether a fault has added latency to any cable.
func (m *Machine) HasDelays() bool {
	return slices.ContainsFunc(m.Cables, func(c Cable) bool { return c.Delay != 0 })
}

// With returns a copy of m that has the faults. Switches and links keep their numbers, and nodes close up.
func (m *Machine) With(f Faults) *Machine {
	broken := *m
	broken.Class, broken.Cables = slices.Clone(m.Class), slices.Clone(m.Cables)
	broken.slowLinks(f.Slow, f.LinkLatency)
	broken.slowNodes(f.SlowNodes)
	broken.Damage.Switches = sortedSet(slices.Concat(m.Damage.Switches, f.Switches))
	broken.dropNodes(sortedSet(f.Nodes))

	var cut []Link
	for _, l := range f.Links {
		cut = append(cut, l, m.Reverse(l))
	}
	for _, s := range f.Switches {
		for l := m.First[s]; l < m.First[s+1]; l++ {
			if m.To[l] != NoSwitch {
				cut = append(cut, l, m.Reverse(l))
			}
		}
	}
	for _, gap := range m.Damage.Links {
		cut = append(cut, gap.Link)
	}
	broken.To, broken.Damage.Links = slices.Clone(m.To), nil
	for _, l := range sortedSet(cut) {
		broken.To[l] = NoSwitch
		broken.Damage.Links = append(broken.Damage.Links, Gap{l, m.Meant(l)})
	}
	return &broken
}

// slowLinks gives links slower classes of cable.
func (m *Machine) slowLinks(slowings map[Link]Slowing, usualLatency units.Time) {
	for _, link := range slices.Sorted(maps.Keys(slowings)) {
		s := slowings[link]
		for _, l := range []Link{link, m.Reverse(link)} {
			cable := m.Cable(l)
			cable.Bandwidth *= units.Bandwidth(s.Fraction)
			if cable.Delay = s.Delay; s.Delay != 0 {
				cable.Latency = cmp.Or(cable.Latency, usualLatency) + s.Delay
			}
			m.Class[l], m.Damage.Slow = m.classOf(cable), append(m.Damage.Slow, l)
		}
	}
	m.Damage.Slow = sortedSet(m.Damage.Slow)
}

// slowNodes does the same for the cable of each node's first NIC.
func (m *Machine) slowNodes(slowings map[Node]Slowing) {
	m.Hosts = slices.Clone(m.Hosts)
	for _, node := range slices.Sorted(maps.Keys(slowings)) {
		cable := m.NICCable(NIC(node))
		cable.Slowed, cable.Delay = slowings[node].Fraction, slowings[node].Delay
		m.Hosts[node].Class = m.classOf(cable)
	}
}

// classOf returns the class of a cable, which it adds if it is new.
func (m *Machine) classOf(c Cable) Class {
	if i := slices.Index(m.Cables, c); i >= 0 {
		return Class(i)
	}
	m.Cables = append(m.Cables, c)
	return Class(len(m.Cables) - 1)
}

// dropNodes leaves out the NICs on failed switches, the nodes whose first NIC is one of those, and some more nodes, which ascend.
func (m *Machine) dropNodes(failed []Node) {
	if len(m.Damage.Switches)+len(failed) == 0 {
		return
	}
	hosts := m.Hosts
	m.Hosts = make([]Host, 0, len(hosts))
	var names []string
	kept := slices.Repeat([]Node{NoNode}, len(hosts))
	for n, h := range hosts {
		if _, named := slices.BinarySearch(failed, Node(n)); named || m.Failed(h.Switch) {
			continue
		}
		kept[n] = Node(len(m.Hosts))
		m.Hosts = append(m.Hosts, h)
		if m.Labels != nil {
			names = append(names, m.Labels.NodeNames[n])
		}
	}
	m.renumberNICs(kept)
	if m.Labels != nil {
		labels := *m.Labels
		labels.NodeNames = names
		m.Labels = &labels
	}
}

func sortedSet[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}
