package fabric_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// choosingMachines are small machines of every kind, whole and damaged, with the lanes that their routings need.
var choosingMachines = []struct {
	keys  string
	lanes map[string]int
}{
	{"geometry=5x4", map[string]int{"torus_valiant": 4, "ugal": 4, "adaptive": 3, "torus_positive": 2, "ecmp": 3}},
	{"geometry=2x6x1 concentration=2", map[string]int{"valiant": 4, "adaptive": 3, "positive": 2}},
	{"geometry=2", map[string]int{"valiant": 4, "ugal": 4, "adaptive": 3}},
	{"geometry=3x3x6 twist=true", map[string]int{"ugal": 4, "adaptive": 3}},
	{"name=mesh geometry=4x3", map[string]int{"valiant": 2, "adaptive": 2}},
	{"geometry=6x5 failed_links=[0-1,8-14] failed_switches=[22]", map[string]int{"valiant": 6, "ugal": 6, "adaptive": 4, "positive": 5, "ecmp": 3}},
	{"name=hypercube geometry=4x3x2", map[string]int{"hypercube_par": 6, "ecmp": 2, "valiant": 2, "adaptive": 2}},
	{"name=hypercube geometry=4x3x3 failed_links=[0-1] failed_switches=[17]", map[string]int{"par": 8, "ugal": 4, "adaptive": 3}},
	{"name=fully_connected geometry=[5]", map[string]int{"par": 2, "ugal": 2}},
	{"name=dragonfly geometry=4x9 h=2", map[string]int{"dragonfly_valiant": 6, "ugal": 6, "par": 6, "scatter": 3, "rotate": 4, "adaptive": 2, "ecmp": 2}},
	{"name=dragonfly geometry=4x3 h=4 inter_group=alltoall", map[string]int{"valiant": 6, "par": 6, "scatter": 3, "rotate": 4, "adaptive": 2}},
	{"name=dragonfly geometry=6x7 inter_group=single", map[string]int{"valiant": 6, "par": 6, "scatter": 3, "rotate": 4}},
	{"name=dragonfly geometry=2x2 h=1 inter_group=alltoall", map[string]int{"valiant": 6, "par": 6, "scatter": 3}},
	{"name=dragonfly geometry=1x4 h=3 inter_group=alltoall", map[string]int{"valiant": 6, "par": 6, "scatter": 3}},
	{"name=dragonfly geometry=4x9 h=2 failed_links=[0-1,0-4] failed_switches=[18]", map[string]int{"valiant": 9, "par": 9, "scatter": 6, "rotate": 7, "adaptive": 5, "ecmp": 3}},
	{"name=dragonfly geometry=3x2x4", map[string]int{"ugal": 4, "adaptive": 2}},
	{"name=cascade geometry=3x2x4 h=2", map[string]int{"valiant": 4, "adaptive": 2, "ecmp": 2}},
	{"name=dragonfly_plus geometry=3x4 h=6", map[string]int{"dragonfly_plus_par": 2, "valiant": 2, "adaptive": 1, "ecmp": 1}},
	{"name=dragonfly_plus geometry=3x4 h=3 failed_links=[0-12,13-16] failed_switches=[20]", map[string]int{"par": 4, "valiant": 4}},
	{"name=fat_tree", map[string]int{"adaptive": 1, "ecmp": 1}},
	{"name=fat_tree failed_links=[0:0]", map[string]int{"adaptive": 1, "ecmp": 1}},
}

func eachChoosingRouting(t *testing.T, check func(t *testing.T, r *fabric.Report, lanes int)) {
	t.Helper()
	for _, machine := range choosingMachines {
		for name, lanes := range machine.lanes {
			t.Run(machine.keys+" "+name, func(t *testing.T) {
				cfg, err := config.Parse("[topology]\n"+strings.ReplaceAll(machine.keys, " ", "\n"), fabric.RouterKey+"="+name)
				if err != nil {
					t.Fatal(err)
				}
				r, err := fabric.Analyse(cfg)
				if err != nil {
					t.Fatal(err)
				}
				check(t, r, lanes)
			})
		}
	}
}

func TestRoutingsWithChoicesAreProvenFreeOfDeadlock(t *testing.T) {
	eachChoosingRouting(t, func(t *testing.T, r *fabric.Report, lanes int) {
		if r.Verdict == nil || !r.Safe || r.Router.Lanes() != lanes {
			t.Errorf("%s It has %d lanes, want %d. %v", r.Judgement(), r.Router.Lanes(), lanes, r.Loop())
		}
	})
}

// randomQueues gives another answer each time.
type randomQueues struct{ *rand.Rand }

func (q randomQueues) Backlog(topology.Link) units.Bytes { return units.Bytes(q.IntN(1 << 16)) }
func (q randomQueues) Room(routing.Hop) units.Bytes      { return units.Bytes(q.IntN(2) << 16) }

// The proof is of the listed choices, so no packet may take any other.
func TestPacketsArriveByTheChoicesThatWereChecked(t *testing.T) {
	eachChoosingRouting(t, func(t *testing.T, r *fabric.Report, _ int) {
		router, steers := r.Router.(routing.HopRouter)
		if !steers {
			return
		}
		m, random := r.Machine, rand.New(rand.NewPCG(1, 2))
		steering, choices := router.NewSteering(randomQueues{random}), r.Router.(routing.Chooser).NewChoices()
		for range 1000 {
			var p routing.Packet
			p.Start(m, routing.Flow{From: topology.NIC(random.IntN(m.Nodes())), To: topology.NIC(random.IntN(m.Nodes()))})
			for at := m.Hosts[p.From].Switch; ; {
				before := p
				hop, onward := p.Steer(steering, at)
				if !onward {
					break
				}
				if !listed(choices, m, at, before, hop, p.State) || p.Hops > 30 {
					t.Fatalf("at switch %d, %+v takes %+v and becomes %+v", at, before, hop, p)
				}
				at = m.To[hop.Link]
			}
		}
	})
}

func listed(c routing.Choices, m *topology.Machine, at topology.Switch, p routing.Packet, hop routing.Hop, after routing.Progress) bool {
	to, state := p.Last, p.State
	if p.Via == at {
		state = state.Begin(routing.FromVia)
	} else if p.Via != topology.NoSwitch {
		to = p.Via
	}
	steps := c.Steps(nil, at, to, state)
	for _, step := range steps {
		if m.To[step.Link] == topology.NoSwitch {
			steps = c.Steps(steps, at, p.Last, routing.Progress{Stage: routing.Rescued})
		}
	}
	for _, via := range m.Working() {
		if via != at && c.MayDivert(at, to, state) {
			steps = c.Diversions(steps, at, via, state)
		}
	}
	for _, step := range steps {
		if step.Hop == hop && step.Progress == after {
			return m.To[hop.Link] != topology.NoSwitch
		}
	}
	return false
}
