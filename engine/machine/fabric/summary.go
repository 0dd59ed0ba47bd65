package fabric

import (
	"iter"

	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// Summary is the output of "fabric --json", less the routes.
type Summary struct {
	Machine  string          `json:"machine"`
	Switches int             `json:"switches"`
	Hosts    int             `json:"hosts"`
	Cables   int             `json:"cables"`
	Lattice  *LatticeSummary `json:"lattice"`
	Routing  RoutingSummary  `json:"routing"`
	Damage   []string        `json:"damage"`
	Findings []Finding       `json:"findings"`
	Notes    []string        `json:"notes"`
	Warnings []string        `json:"warnings"`
}

// LatticeSummary is the geometry of a mesh or torus. Missing parts are given by coordinates.
type LatticeSummary struct {
	Shape           []int            `json:"shape"`
	Wrap            []bool           `json:"wrap"`
	Coordinates     map[string][]int `json:"coordinates"` // by switch id
	MissingLinks    [][2][]int       `json:"missing_links"`
	MissingSwitches [][]int          `json:"missing_switches"`
}

// RoutingSummary is the verdict on a routing.
type RoutingSummary struct {
	Name         string   `json:"name"`
	Lanes        int      `json:"lanes"`
	DeadlockFree bool     `json:"deadlock_free"`
	Cycle        [][3]any `json:"cycle"` // switch id, out port and lane of each hop; null if there is none
	Verdict      string   `json:"verdict"`
	Checked      bool     `json:"checked"`
	// OnlyManagement means that traffic between hosts cannot close the loop.
	OnlyManagement bool `json:"only_management,omitempty"`

	HostPairs       int64 `json:"host_pairs"`
	TotalHops       int64 `json:"total_hops"`
	MaxPathsPerLink int64 `json:"max_paths_per_link"`
}

// Finding points at cabling that differs from its like.
type Finding struct {
	Kind    cabling.FindingKind `json:"kind"`
	Line    int                 `json:"line"`
	Message string              `json:"message"`
}

// Summary returns the report in the form that scripts read.
func (r *Report) Summary() Summary {
	m := r.Machine
	s := Summary{
		Machine: m.Describe(), Switches: r.Switches, Hosts: r.Hosts, Cables: r.Cables, Lattice: r.lattice(),
		Routing: RoutingSummary{Name: r.Routing, Lanes: r.Lanes, DeadlockFree: r.Safe, Verdict: r.Judgement()},
		Damage:  append([]string{}, r.Damage()...), Findings: []Finding{}, Notes: append([]string{}, r.Notes...), Warnings: []string{},
	}
	if v := r.Verdict; v != nil {
		s.Routing.Checked, s.Routing.OnlyManagement = true, v.OnlyManagement
		s.Routing.HostPairs, s.Routing.TotalHops, s.Routing.MaxPathsPerLink = v.Pairs, v.Hops, v.Busiest
		for _, h := range v.Cycle {
			s.Routing.Cycle = append(s.Routing.Cycle, [3]any{m.SwitchID(m.From(h.Link)), m.Port(h.Link), h.Lane})
		}
	}
	for _, f := range r.Findings {
		s.Findings = append(s.Findings, Finding{f.Kind, f.Line, f.Message})
	}
	for _, w := range r.Warnings {
		s.Warnings = append(s.Warnings, w.Error())
	}
	return s
}

func (r *Report) lattice() *LatticeSummary {
	m := r.Machine
	if m.Grid == nil {
		return nil
	}
	l := &LatticeSummary{m.Grid.Shape, m.Grid.Wrap, map[string][]int{}, [][2][]int{}, [][]int{}}
	for s := range topology.Switch(m.Switches()) {
		if m.Failed(s) {
			l.MissingSwitches = append(l.MissingSwitches, m.Coordinates(s))
		} else {
			l.Coordinates[m.SwitchID(s)] = m.Coordinates(s)
		}
	}
	for _, link := range r.MissingLinks {
		l.MissingLinks = append(l.MissingLinks, [2][]int{m.Coordinates(m.From(link)), m.Coordinates(m.Meant(link))})
	}
	return l
}

// Route is the way between two switches. Its hops are valid until the next route is given out.
type Route struct {
	Src, Dst topology.Switch
	Hops     []routing.Hop
}

// Routes yields the route of each ordered pair of switches. A routing that knows only nodes
// gives those between the switches that have any, from first node to first node.
func (r *Report) Routes() iter.Seq[Route] {
	m := r.Machine
	ends, path := m.Edge(), func(hops []routing.Hop, from, to topology.Switch) []routing.Hop {
		src, _ := m.NodesOf(from)
		dst, _ := m.NodesOf(to)
		return r.Router.Route(hops, src, dst)
	}
	if all, ok := r.Router.(routing.SwitchRouter); ok {
		ends, path = m.Working(), all.Path
	}
	return func(yield func(Route) bool) {
		var hops []routing.Hop
		for _, from := range ends {
			for _, to := range ends {
				hops = path(hops[:0], from, to)
				if from != to && !yield(Route{from, to, hops}) {
					return
				}
			}
		}
	}
}
