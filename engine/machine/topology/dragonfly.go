package topology

import (
	"slices"

	"github.com/toruscope/toruscope/engine/support/whole"
)

// InterGroup names a pattern of links between the groups of a dragonfly.
type InterGroup string

// The patterns. The first three are SST/macro's.
const (
	Circulant InterGroup = "circulant" // switch r reaches its like in the groups r*h/2+1 to (r+1)*h/2 away, both ways
	AllToAll  InterGroup = "alltoall"  // every switch reaches every other group
	Single    InterGroup = "single"    // one global port on each switch
	Indexed   InterGroup = "indexed"   // SimGrid's: switch number q of each group reaches group q
	Banded    InterGroup = "banded"    // a cascade's: switch r, counted by columns, reaches its like in a band of groups from r*h/2 away, both ways
)

// DragonflyPlan is the geometry of a dragonfly.
type DragonflyPlan struct {
	// Shape is the hypercube of one group, and then the number of groups.
	Shape       []int
	GlobalPorts int // of each switch
	InterGroup  InterGroup
}

// Groups returns the number of groups.
func (p DragonflyPlan) Groups() int { return p.Shape[len(p.Shape)-1] }

// Local returns the shape of one group.
func (p DragonflyPlan) Local() []int { return p.Shape[:len(p.Shape)-1] }

// GroupSize returns the number of switches in a group.
func (p DragonflyPlan) GroupSize() int { return whole.Product(p.Local()) }

// Peers appends the switches in other groups that the pattern gives to s, in port order.
func (p DragonflyPlan) Peers(peers []Switch, s Switch) []Switch {
	a, groups, h := p.GroupSize(), p.Groups(), p.GlobalPorts
	r, q := int(s)%a, int(s)/a
	add := func(group, r int) {
		group = (group%groups + groups) % groups
		if group != q {
			peers = append(peers, Switch(group*a+r))
		}
	}
	switch p.InterGroup {
	case Circulant:
		for away := r*h/2 + 1; away <= (r+1)*h/2; away++ {
			add(q+away, r)
			add(q-away, r)
		}
	case AllToAll:
		each := h / max(groups-1, 1)
		for i := range groups * each {
			add(i/each, (r+i%each*a/each)%a)
		}
	case Single:
		sign := 1 - 2*(r%2)
		add(q+sign*(1+r/2), min(r+sign, a-1))
	case Indexed:
		if r < groups {
			add(r, q)
		}
	case Banded:
		first, start := (r%p.Shape[0]*p.Shape[1]+r/p.Shape[0])*max(h/2, 1), len(peers)
		for away := first; away < first+(h+1)/2; away++ {
			add(q+away, r)
			add(q-away, r)
		}
		peers = peers[:start+len(sortedSet(peers[start:]))] // a switch has one port for each group
	}
	return peers
}

// NewDragonfly builds a dragonfly. A switch has the ports of its group's hypercube, and then its global ports.
func NewDragonfly(p DragonflyPlan, c GridCabling) *Machine {
	m := newCliques(Dragonfly, p.Shape, c)
	returns, size := p.returnPorts(), p.GroupSize()
	var peers []Switch
	for s := range Switch(whole.Product(p.Shape)) {
		m.addCliquePorts(s, p.Local())
		peers = append(p.Peers(peers[:0], s), returns[s]...)
		for _, to := range peers {
			m.addPort(to, Class(len(p.Local())))
		}
		m.endSwitch()
		m.Layout.Group = append(m.Layout.Group, int32(int(s)/size))
	}
	return m
}

// NewCascade builds Cray's Aries network as SST/macro has it: a dragonfly of the pattern Banded, whose groups are rows and columns.
func NewCascade(p DragonflyPlan, c GridCabling) *Machine {
	m := NewDragonfly(p, c)
	m.Name = Cascade
	return m
}

// returnPorts completes the links that a pattern lays in one direction only: a cable always carries both.
func (p DragonflyPlan) returnPorts() map[Switch][]Switch {
	if p.InterGroup != AllToAll && p.InterGroup != Single {
		return nil
	}
	surplus := map[[2]Switch]int{}
	var peers []Switch
	for s := range Switch(whole.Product(p.Shape)) {
		peers = p.Peers(peers[:0], s)
		for _, to := range peers {
			if back := [2]Switch{to, s}; surplus[back] > 1 {
				surplus[back]--
			} else if surplus[back] == 1 {
				delete(surplus, back)
			} else {
				surplus[[2]Switch{s, to}]++
			}
		}
	}
	returns := map[Switch][]Switch{}
	for ends, n := range surplus {
		returns[ends[1]] = append(returns[ends[1]], slices.Repeat(ends[:1], n)...)
	}
	for _, list := range returns {
		slices.Sort(list)
	}
	return returns
}
