package fabric_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/lattice"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

var machines = []string{
	".geometry = 5x4x2",
	".geometry = 6x6; .concentration = 2; switch.router.ties = simgrid",
	".geometry = 9",
	".name = mesh; .geometry = 4x3x3",
	".geometry = 5x1x5; .wrap = [true,true,false]",
	".name = hypercube; .geometry = 4x3x2; .concentration = 2",
	".name = fat_tree",
	".name = fat_tree; .num_agg_subtrees = 2; .leaf_switches_per_subtree = 3; .agg_switches_per_subtree = 2; .up_ports_per_leaf_switch = 4; .num_core_switches = 2",
	".name = fat_tree; .down = [3,2,3]; .up = [1,2,2]; .parallel = [1,2,1]",
	".name = fat_tree; .down = [4,4]; .up = [2,2]",
	".name = dragonfly",
	".name = dragonfly; .geometry = [4,5]; .h = 4; switch.router.static = true",
	".name = dragonfly; .geometry = [3,4]; .inter_group = alltoall; .h = 6",
	".name = dragonfly; .geometry = [5,6]; .inter_group = single",
	".name = dragonfly; .geometry = [3,2,4]; .concentration = 2",
	".name = dragonfly_plus; .geometry = [3,4]; .concentration = 2",
	".name = dragonfly_plus; .geometry = [4,3]; .h = 4; switch.router.static = true",
	".name = cascade; .geometry = [3,2,7]; .group_connections = 2",
	".name = cascade; .geometry = [2,3,4]; .group_connections = 3; .concentration = 2",
	".name = fully_connected; .geometry = 7",
	".geometry = 4x4x8; .twist = true",
	".geometry = 3x6; .twist = true; .concentration = 2",
	".geometry = 6x2x4; .twist = true",
	".name = star; .concentration = 5",
}

func TestEveryRoutingOnEveryMachine(t *testing.T) {
	for _, machine := range machines {
		usual := analyse(t, machine, nil)
		if a := audited(t, usual); !usual.Safe || a.loops() || a.longer > 0 && usual.Machine.Name != topology.Dragonfly && usual.Machine.Name != topology.Cascade {
			t.Errorf("%s: %s %d routes are not shortest", machine, usual.Judgement(), a.longer)
		}
		checkLASH(t, machine, analyse(t, machine+"; switch.router.name = lash", nil))
		if a := checkVerdict(t, machine, analyse(t, machine+"; switch.router.name = minhop", nil)); a.longer > 0 {
			t.Errorf("%s: %d minhop routes are not shortest", machine, a.longer)
		}
		if a := checkVerdict(t, machine, analyse(t, machine+"; switch.router.name = Up/Down", nil)); a.loops() || a.lanes > 1 {
			t.Errorf("%s: up/down loops, or takes %d lanes", machine, a.lanes)
		}
	}
}

// randomFaults names links and a switch as clicks on the map would.
func randomFaults(random *rand.Rand, m *topology.Machine) string {
	var links []string
	for want := 1 + random.IntN(5); len(links) < want; {
		if l := topology.Link(random.IntN(m.Links())); m.To[l] != topology.NoSwitch {
			links = append(links, fabric.LinkValue(m, l))
		}
	}
	text := "; .failed_links = [" + strings.Join(links, ", ") + "]"
	if random.IntN(2) == 0 {
		text += "; .failed_switches = " + fabric.SwitchValue(m, topology.Switch(random.IntN(m.Switches())))
	}
	return text
}

func TestFaultsAreRoutedWithoutDeadlock(t *testing.T) {
	random, trials, routed := rand.New(rand.NewPCG(5, 0)), 8, 0
	if testing.Short() {
		trials = 2
	}
	for _, machine := range machines[:len(machines)-1] {
		whole := analyse(t, machine, nil)
		for trial := range trials {
			settings := machine + randomFaults(random, whole.Machine)
			r, err := fabric.Analyse(load(t, settings, nil))
			if err != nil {
				if !strings.Contains(err.Error(), "is cut into") {
					t.Errorf("%s: %v", settings, err)
				}
				continue
			}
			routed++
			if !r.Safe || audited(t, r).loops() || r.Router.Lanes() > whole.Router.Lanes()+1 {
				t.Errorf("%s: %s", settings, r.Judgement())
			}
			if trial == 0 {
				checkLASH(t, settings, analyse(t, settings+"; switch.router.name = lash", nil))
			}
		}
	}
	if routed < trials*10 {
		t.Errorf("only %d damaged machines stayed in one piece", routed)
	}
}

// A pair of long rings shares one bit of the lane, whatever their lengths.
func TestLASHLanesOnLattices(t *testing.T) {
	for _, c := range []struct {
		shape []int
		wrap  bool
		most  int
	}{
		{[]int{7, 6}, false, 1}, {[]int{4, 4, 3}, true, 1}, {[]int{11}, true, 2}, {[]int{9, 5}, true, 2},
		{[]int{12, 7}, true, 2}, {[]int{7, 6, 4}, true, 2}, {[]int{6, 5, 5}, true, 4},
	} {
		grid := topology.Grid{Shape: c.shape}
		for range c.shape {
			grid.Wrap = append(grid.Wrap, c.wrap)
		}
		r := analyse(t, ".file = f", shuffled(t, grid.Points(), lattice.Links(c.shape, grid.Wrap), 1, 7))
		if lanes := checkLASH(t, grid.Describe(), r); lanes > c.most {
			t.Errorf("%s takes %d lanes, over %d", grid.Describe(), lanes, c.most)
		}
	}
}

func TestRoutingsOnRandomGraphs(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 1))
		n := 2 + random.IntN(30)
		var links [][2]int
		for s := 1; s < n; s++ {
			links = append(links, [2]int{s, random.IntN(s)}, [2]int{s, random.IntN(s)}) // some are parallel
		}
		files, name := shuffled(t, n, links, int(seed%4), seed), fmt.Sprint("seed ", seed)
		checkLASH(t, name, analyse(t, ".file = f", files))
		checkVerdict(t, name, analyse(t, ".file = f; switch.router.name = minhop", files))
		if checkVerdict(t, name, analyse(t, ".file = f; switch.router.name = updn", files)).loops() {
			t.Errorf("%s: up/down loops", name)
		}
	}
}

func TestLoadIsSpread(t *testing.T) {
	ring := lattice.Links([]int{5, 5}, []bool{true, true})
	doubled := shuffled(t, 25, append(ring, ring...), 2, 1)
	for settings, busiest := range map[string]int64{
		".name = fat_tree; .down = [4,8]; switch.router.name = lash": 28, // each of a leaf's 4 links takes a quarter of 4*28
		".name = fat_tree; .down = [4,8]; switch.router.name = updn": 28,
		".name = fat_tree; switch.router.static = true":              60,
		".file = f":                           30, // half of the 60 that one cable would carry
		".file = f; switch.router.name = dor": 30,
	} {
		if got := analyse(t, settings, doubled).Verdict.Busiest; got != busiest {
			t.Errorf("%s: the busiest link has %d routes, want %d", settings, got, busiest)
		}
	}
}

func TestLASHAvoidsASlowLink(t *testing.T) {
	r := analyse(t, ".name = fat_tree; .down = [4,8]; .slow_links = 0-8 @ 10%; switch.router.name = lash", nil)
	slow, uses := r.Machine.Between(0, 8)[0], 0
	for to := topology.Node(4); to < 32; to++ {
		if r.Router.Route(nil, 0, to)[0].Link == slow {
			uses++
		}
	}
	if uses > 2 {
		t.Errorf("%d of 28 destinations are reached over a link with a thirtieth of the leaf's bandwidth", uses)
	}
}

func BenchmarkFabric(b *testing.B) {
	for _, c := range []struct {
		side, missing int
	}{{8, 0}, {8, 8}, {16, 0}, {16, 8}} {
		links := lattice.Links([]int{c.side, c.side, c.side}, []bool{true, true, true})
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
		files := shuffled(b, c.side*c.side*c.side, links[c.missing:], 1, 1)
		b.Run(fmt.Sprintf("side=%d/missing=%d", c.side, c.missing), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(analyse(b, ".file = f", files).Lanes), "lanes")
			}
		})
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, settings := range []string{".geometry = 128x128x64", ".geometry = 128x128x64; .failed_links = 0-1"} {
		cfg := load(b, settings, nil)
		b.Run(settings, func(b *testing.B) {
			for b.Loop() {
				if _, err := fabric.Build(cfg); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestSimGridRoutes(t *testing.T) {
	for _, c := range []struct {
		machine  string
		from, to topology.Node
		want     string
	}{
		// Up by port 7 mod 4, which is the second cable to the second spine; down by cable 1 mod 2.
		{".name = fat_tree; .down = [4,4]; .up = [1,2]; .parallel = [1,2]", 1, 7, "leaf 0 → core 5 (port 3), core 5 → leaf 1 (port 5)"},
		{".name = fat_tree; .down = [2,2,2]; .up = [1,2,2]", 0, 7, "leaf 0 → agg 5, agg 5 → core 11, core 11 → agg 7, agg 7 → leaf 3"},
		// Router 2 of the first chassis holds the link to group 2, which arrives at router 0.
		{".name = dragonfly; .geometry = [3,2,3]", 4, 16, "(1,1,0) → (2,1,0), (2,1,0) → (2,0,0), (2,0,0) → (0,0,2), (0,0,2) → (1,0,2), (1,0,2) → (1,1,2)"},
	} {
		r := analyse(t, c.machine, nil)
		var names []string
		for _, h := range r.Router.Route(nil, c.from, c.to) {
			names = append(names, r.Machine.LinkName(h.Link))
		}
		if got := strings.Join(names, ", "); got != c.want {
			t.Errorf("%s: got %s", c.machine, got)
		}
	}
}
