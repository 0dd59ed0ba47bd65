package fabric

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/machine/lattice"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/units"
)

// cablingFile relates a cabling file to the machine that was built from it.
type cablingFile struct {
	*cabling.Fabric
	lattice *lattice.Lattice  // or nil
	number  []topology.Switch // by index in the file
	// hosts holds, by switch number, the adapters that are its nodes. One with several ports counts at its first.
	hosts [][]*cabling.Host
}

func (b *builder) wireFile() error {
	name, text, err := b.Config.ReadFile(FileKey)
	if err != nil {
		return err
	}
	if platform.Detect(name, text) {
		return b.wirePlatform(name, text)
	}
	parsed, err := cabling.Parse(name, text)
	if err != nil {
		return err
	}
	b.Warnings = append(b.Warnings, parsed.Warnings...)
	b.file = &cablingFile{Fabric: parsed}
	grid := b.file.arrange()
	b.file.attachHosts()
	if spare := len(parsed.Hosts) - parsed.Adapters; spare > 0 {
		b.notef("An adapter is one node, on its first port; %s unused.", words.Count(spare, "further port"))
	}
	if err := b.adoptRates(); err != nil {
		return err
	}
	b.Machine = topology.NewCustom(b.file.plans(b.Config.Switch.Link.Bandwidth), grid)
	b.Machine.Labels.NodesByName = parsed.Form == cabling.SSTMacro
	b.usual = b.dimensionOrder
	return nil
}

// arrange numbers the switches: by position if they form a lattice, whose grid it then returns.
func (f *cablingFile) arrange() *topology.Grid {
	hasHosts := make([]bool, len(f.Switches))
	for _, h := range f.Hosts {
		hasHosts[h.Switch] = true
	}
	if neighbours := f.Neighbours(); !lattice.InTiers(neighbours, func(s int) bool { return hasHosts[s] }) {
		f.lattice = lattice.Recover(neighbours)
	}
	f.number = make([]topology.Switch, len(f.Switches))
	if f.lattice == nil {
		f.numberByName()
		return nil
	}
	grid := &topology.Grid{Shape: f.lattice.Shape, Wrap: f.lattice.Wrap}
	for i, at := range f.lattice.Coordinates {
		f.number[i] = grid.At(at)
	}
	f.hosts = make([][]*cabling.Host, grid.Points())
	return grid
}

// numberByName makes the machine, and so the ranks' places, independent of where the discovery started.
func (f *cablingFile) numberByName() {
	order := make([]int, len(f.Switches))
	for i := range order {
		order[i] = i
	}
	stable.SortFunc(order, func(i, j int) int {
		a, b := &f.Switches[i], &f.Switches[j]
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	for number, i := range order {
		f.number[i] = topology.Switch(number)
	}
	f.hosts = make([][]*cabling.Host, len(order))
}

func (f *cablingFile) attachHosts() {
	firstPort := map[string]int{}
	for _, h := range f.Hosts {
		if port, seen := firstPort[h.ID]; !seen || h.Port < port {
			firstPort[h.ID] = h.Port
		}
	}
	for i := range f.Hosts {
		if h := &f.Hosts[i]; h.Port == firstPort[h.ID] {
			f.hosts[f.number[h.Switch]] = append(f.hosts[f.number[h.Switch]], h)
		}
	}
}

// adoptRates makes the file's commonest rate the value of switch.link.bandwidth, which other defaults follow.
func (b *builder) adoptRates() (err error) {
	const key = "switch.link.bandwidth"
	count, usual := map[cabling.Rate]int{}, cabling.Rate{}
	tally := func(r cabling.Rate) {
		if r.Bandwidth() == 0 {
			return
		}
		count[r]++
		if count[r] > count[usual] {
			usual = r
		}
	}
	for _, h := range b.file.Hosts {
		tally(h.Rate)
	}
	for _, s := range b.file.Switches {
		for _, l := range s.Links {
			tally(l.Rate)
		}
	}
	switch {
	case usual.Bandwidth() == 0:
		b.notef("The cabling gives no rates, so every link has %s = %v.", key, b.Config.Switch.Link.Bandwidth)
	case b.Config.IsSet(key):
		b.notef("Links have the rates in the cabling, mostly %v (%v), and not %s.", usual, usual.Bandwidth(), key)
	default:
		b.Config, err = b.Config.With(key + "=" + strconv.FormatFloat(float64(usual.Bandwidth()), 'f', -1, 64) + "B/s")
	}
	return err
}

// plans describes the switches by number. Cables of no stated rate have the fallback.
func (f *cablingFile) plans(fallback units.Bandwidth) []topology.SwitchPlan {
	plans := slices.Repeat([]topology.SwitchPlan{{Absent: true}}, len(f.hosts))
	names := map[string]int{}
	for _, s := range f.Switches {
		names[s.Name]++
	}
	for i, s := range f.Switches {
		plan := topology.SwitchPlan{ID: s.ID, Name: s.Name}
		if s.Name == "" || names[s.Name] > 1 {
			plan.Name = s.ID // a factory description would not tell the switches apart
		}
		for _, l := range s.Links {
			plan.Cables = append(plan.Cables, topology.CablePlan{Port: l.Port, FarPort: l.ToPort, To: f.number[l.To], Bandwidth: cmp.Or(l.Rate.Bandwidth(), fallback)})
		}
		for _, h := range f.hosts[f.number[i]] {
			plan.Nodes = append(plan.Nodes, topology.NodePlan{Name: cmp.Or(h.Name, h.ID), Bandwidth: cmp.Or(h.Rate.Bandwidth(), fallback)})
		}
		plans[f.number[i]] = plan
	}
	return plans
}

// host returns the adapter that is node n of m.
func (f *cablingFile) host(m *topology.Machine, n topology.Node) *cabling.Host {
	s := m.Hosts[n].Switch
	first, _ := m.NodesOf(s)
	return f.hosts[s][n-first]
}
