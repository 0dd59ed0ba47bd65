package fabric_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/lattice"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/input"
)

func TestMachinesFitTheRanks(t *testing.T) {
	for _, kind := range []string{"torus", "mesh", "hypercube", "fat_tree", "dragonfly", "dragonfly; .inter_group = single", "dragonfly; .inter_group = alltoall", "dragonfly_plus", "cascade", "fully_connected", "star"} {
		for _, ranks := range []int{0, 1, 2, 7, 64, 100, 1000, 4097} {
			settings := ".name = " + kind
			if ranks > 0 {
				settings += fmt.Sprint("; workload.ranks = ", ranks)
			} else {
				ranks = 64
			}
			f, err := fabric.Build(load(t, settings, nil))
			if err != nil {
				t.Errorf("%s: %v", settings, err)
			} else if nodes := f.Machine.Nodes(); nodes < ranks || nodes > 2*ranks || ranks == 64 && nodes != 64 {
				t.Errorf("%s: the %s has %d nodes", settings, f.Machine.Describe(), nodes)
			}
		}
	}
}

const twoSwitches = `Switch 4 "left side"
[1] "right-side"[1]
[2] "right-side"[2]
[3] "a"[1]

Switch 4 "right-side"
[1] "left side"[1]
[2] "left side"[2]
[3] "b"[1]

Hca 1 "a"
[1] "left side"[3]

Hca 1 "b"
[1] "right-side"[3]
`

func TestErrorsNameTheirCause(t *testing.T) {
	files := input.Files{"two": twoSwitches, "bare": shuffled(t, 2, [][2]int{{0, 1}}, 0, 1)["f"], "apart": shuffled(t, 4, [][2]int{{0, 1}, {2, 3}}, 1, 1)["f"]}
	for settings, want := range map[string]string{
		".geometry = 2000x2000x2000":                                "8000000000 switches, over the limit of 2097152",
		".geometry = 128x128x64; .concentration = 8":                "nodes, over the limit of 4194304",
		".name = hypercube; .geometry = 100000":                     "switch ports, over the limit",
		".name = fat_tree; .down = [1000,1000,1000,1000]":           "over the limit",
		".name = fat_tree; .leaf_switches_per_subtree = 1000000000": "limit",
		".geometry = 32x32x32; switch.router.name = lash":           "limit of 8192",
		".name = fat_tree; .down_ports_per_agg_switch = 3":          "set topology.down_ports_per_agg_switch = 4",
		".name = fat_tree; .num_core_switches = 5":                  "a divisor of 16",
		".name = fat_tree; .down = [4,4]; .up = [1]":                "topology.up has 1 values",
		".name = fat_tree; .down = [4,4]; .num_core_switches = 2":   "no meaning",
		".name = dragonfly; .geometry = [4,20]; .h = 2":             "no link joins group 0 to group 5",
		".name = dragonfly; .h = 3":                                 "come in pairs",
		".name = dragonfly; .geometry = 8":                          "two or three numbers",
		".name = dragonfly; switch.router.name = torus_ugal":        "the router torus_ugal cannot route a",
		".name = hypercube; switch.router.name = torus_minimal":     "cannot route a 4x4x4 hypercube",
		"switch.router.name = tables":                               "set topology.file",
		".failed_links = 0-2":                                       "no link joins (0,0,0) and (2,0,0)",
		".failed_links = (0,0)-(1,0)":                               `no switch "(0,0)"`,
		".failed_links = [0, 1]":                                    "is not a link",
		".failed_links = 0:6":                                       "port 6 of (0,0,0)",
		".failed_switches = 64":                                     "a number up to 63",
		".slow_links = 0-1":                                         "write 0-1 @ 25%",
		".slow_links = 0-1 @ 25":                                    "share of the bandwidth",
		".name = star; .failed_switches = 0":                        "every switch with nodes has failed",
		".name = mesh; .geometry = 3x3; .failed_links = [0-1, 0-3]": "2 parts: 1 switch with 1 node [(0,0)], and 8 switches with 8 nodes [(1,0), (2,0), (0,1), (1,1), …]",
		".file = two; .failed_links = left side-right-side":         "cut into 2 parts",
		".file = two; switch.router.name = dor":                     "needs a lattice",
		".file = bare":                                              "no hosts",
		".file = apart":                                             "cut into 2 parts",
		".geometry = 4x4x4; .twist = true":                          "cannot be twisted",
		".geometry = 4x8; .twist = true; .fold = true":              "a folded torus cannot be twisted",
		".name = cascade; .geometry = [2,2,20]; .h = 2":             "no link joins group 0 to group 4",
		".name = cascade; .geometry = [4,4]":                        "three numbers",
		".name = dragonfly_plus; .geometry = [4,4]; .h = 4":         "a multiple of 3",
		".name = fully_connected; .geometry = 4x4":                  "one number",
		".name = file": "names no file",
	} {
		_, err := fabric.Build(load(t, settings, files))
		if _, bad := errors.AsType[*diag.Diagnostic](err); !bad || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestWaysToNameAFault(t *testing.T) {
	want := analyse(t, ".failed_links = 1-5", nil).Machine.Damage.Links
	for _, name := range []string{"5-1", "[(1,0,0)-(1,1,0)]", "( 1, 0, 0 ) → (1,1,0)", "[[1,0,0]->[1,1,0]]", "1:2", "(1,1,0):3", "switch 1 <-> 5"} {
		if got := analyse(t, ".failed_links = "+name, nil).Machine.Damage.Links; len(want) != 2 || !slices.Equal(got, want) {
			t.Errorf("%s fails %v, want %v", name, got, want)
		}
	}
}

// What a click on the map writes must fail that part and no other, and must be found again to repair it.
func TestValuesNameOnePart(t *testing.T) {
	links := lattice.Links([]int{3, 3}, []bool{true, true})
	files := shuffled(t, 9, append(links, links[:4]...), 1, 3)
	files["two"] = twoSwitches
	for _, machine := range []string{".geometry = 3x2", machines[7], ".file = f", ".file = two"} {
		whole := analyse(t, machine, files).Machine
		for l := range topology.Link(whole.Links()) {
			value := fabric.LinkValue(whole, l)
			f, err := fabric.Build(load(t, machine+"; .failed_links = "+value, files))
			if err != nil {
				t.Fatalf("%s: %v", value, err)
			}
			if m := f.Machine; len(m.Damage.Links) != 2 || m.To[l] != topology.NoSwitch || len(fabric.WithoutLink(m, []string{value + " @ 5%", "other"}, l)) != 1 {
				t.Errorf("%s: %s fails %v, not link %d", machine, value, m.Damage.Links, l)
			}
		}
		value := fabric.SwitchValue(whole, 0)
		if m := analyse(t, machine+"; .failed_switches = "+value, files).Machine; !m.Failed(0) || m.Nodes() >= whole.Nodes() || len(fabric.WithoutSwitch(m, []string{value}, 0)) > 0 {
			t.Errorf("%s: %s fails %v", machine, value, m.Damage.Switches)
		}
	}
}

func TestASwitchCutOffWithoutNodesIsLeftOut(t *testing.T) {
	r := analyse(t, ".name = fat_tree; .down = [2,2]; .failed_links = [0-2, 1-2]", nil)
	if !r.Machine.Failed(2) || !r.Safe || !strings.Contains(strings.Join(r.Notes, " "), "core 2") {
		t.Errorf("%s %q", r.Judgement(), r.Notes)
	}
}

func TestCablingSuppliesTheBandwidth(t *testing.T) {
	files := shuffled(t, 2, [][2]int{{0, 1}}, 1, 1)
	f, err := fabric.Build(load(t, ".file = f", files))
	if err != nil {
		t.Fatal(err)
	}
	if rate := f.Machine.Cable(0).Bandwidth; rate != 12.5e9 || f.Config.Node.NIC.Injection.Bandwidth != rate {
		t.Errorf("4xEDR links have %v, and injection %v", rate, f.Config.Node.NIC.Injection.Bandwidth)
	}
}

func TestARoutingThatCanDeadlockWarns(t *testing.T) {
	f, err := fabric.Build(load(t, ".geometry = 5; switch.router.name = minhop", nil))
	if err != nil || len(f.Warnings) != 1 || !strings.Contains(f.Warnings[0].Message, "(1) → (2) → (3) → (4) → (0)") {
		t.Errorf("got %v, %v", f, err)
	}
}

func FuzzFaults(f *testing.F) {
	for _, seed := range []string{"0-1", "(0,0)-(0,1) @ 5%", "3:1", "[1, 2]", "a→b", "()-[]", "4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, key := range []string{fabric.FailedLinksKey, fabric.FailedSwitchesKey, fabric.SlowLinksKey} {
			cfg, err := config.Parse("topology.geometry = 3x3", key+"="+value)
			if err != nil {
				continue
			}
			if r, err := fabric.Analyse(cfg); err == nil && !r.Safe {
				t.Errorf("%s = %s: %s", key, value, r.Judgement())
			}
		}
	})
}
