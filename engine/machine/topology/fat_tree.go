package topology

// FatTreePlan is the geometry of SST/macro's fat tree, which has three levels.
// Switches are numbered leaves first, then aggregation switches, both pod by pod, and then cores.
type FatTreePlan struct {
	Pods, Leaves, Aggs int // the last two in each pod
	Cores              int
	LeafUp, AggUp      int // ports of one switch
}

// AggDown returns the number of ports by which an aggregation switch reaches its leaves.
func (p FatTreePlan) AggDown() int { return p.Leaves * p.LeafUp / p.Aggs }

// CoreDown returns the number of ports of a core switch.
func (p FatTreePlan) CoreDown() int { return p.Pods * p.Aggs * p.AggUp / p.Cores }

// NewFatTree builds the tree. A switch's up ports come before its down ports.
func NewFatTree(p FatTreePlan, c GridCabling) *Machine {
	m := newTree(p.Pods*p.Leaves, c)
	firstAgg := p.Pods * p.Leaves
	firstCore := firstAgg + p.Pods*p.Aggs
	for leaf := range firstAgg {
		pod := leaf / p.Leaves
		for u := range p.LeafUp {
			m.addPort(Switch(firstAgg+pod*p.Aggs+(leaf%p.Leaves+u*p.Leaves)/p.AggDown()), 0)
		}
		m.endTreeSwitch(0, pod)
	}
	for agg := range p.Pods * p.Aggs {
		pod := agg / p.Aggs
		for u := range p.AggUp {
			m.addPort(Switch(firstCore+((u*p.Aggs+agg%p.Aggs)*p.Pods+pod)/p.CoreDown()), 0)
		}
		for q := range p.AggDown() {
			m.addPort(Switch(pod*p.Leaves+q%p.Leaves), 0)
		}
		m.endTreeSwitch(1, pod)
	}
	for core := range p.Cores {
		for q := range p.CoreDown() {
			x := core*p.CoreDown() + q
			m.addPort(Switch(firstAgg+x%p.Pods*p.Aggs+x/p.Pods%p.Aggs), 0)
		}
		m.endTreeSwitch(2, -1)
	}
	return m
}

func newTree(leaves int, c GridCabling) *Machine {
	m := &Machine{Name: FatTree, First: []Link{0}, Cables: []Cable{bundle(c.Bandwidth, 1)}}
	m.addHosts(leaves, c.Concentration, bundle(c.Bandwidth, c.Ejection))
	return m
}

func (m *Machine) endTreeSwitch(level, pod int) {
	m.endSwitch()
	m.Layout.Level = append(m.Layout.Level, int32(level))
	m.Layout.Group = append(m.Layout.Group, int32(pod))
}

// Tier joins one level of a generalised fat tree to the level above.
type Tier struct {
	Down     int // children of a switch above
	Up       int // parents of a switch below
	Parallel int // cables between a child and a parent
}

// TreeLevel says how the switches of one level of a generalised fat tree are numbered.
// Those above the same leaves form a subtree, and switch First + subtree*Width + i is the i-th of its subtree.
type TreeLevel struct {
	First, Width int
	Leaves       int // below one subtree
	Subtrees     int
}

// TreeLevels returns the numbering of each level, leaves first.
func TreeLevels(tiers []Tier) []TreeLevel {
	level := TreeLevel{Width: 1, Leaves: 1, Subtrees: 1}
	for _, t := range tiers {
		level.Subtrees *= t.Down
	}
	levels := []TreeLevel{level}
	for _, t := range tiers {
		level = TreeLevel{level.First + level.Width*level.Subtrees, level.Width * t.Up, level.Leaves * t.Down, level.Subtrees / t.Down}
		levels = append(levels, level)
	}
	return levels
}

// NewTieredTree builds a fat tree of any height, as SimGrid describes them. Up ports come first.
// Among the up ports, and among the down ports, the far switch varies fastest and the parallel cable slowest.
func NewTieredTree(tiers []Tier, c GridCabling) *Machine {
	levels := TreeLevels(tiers)
	m := newTree(levels[0].Subtrees, c)
	for height, here := range levels {
		for s := range here.Width * here.Subtrees {
			subtree, i := s/here.Width, s%here.Width
			pod := -1
			if height < len(tiers) {
				t, above := tiers[height], levels[height+1]
				for port := range t.Up * t.Parallel {
					m.addPort(Switch(above.First+subtree/t.Down*above.Width+port%t.Up*here.Width+i), 0)
				}
				pod = subtree * here.Leaves / levels[len(tiers)-1].Leaves
			}
			if height > 0 {
				t, below := tiers[height-1], levels[height-1]
				for port := range t.Down * t.Parallel {
					m.addPort(Switch(below.First+(subtree*t.Down+port%t.Down)*below.Width+i%below.Width), 0)
				}
			}
			m.endTreeSwitch(height, pod)
		}
	}
	return m
}
