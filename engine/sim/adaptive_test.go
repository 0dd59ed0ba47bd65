package sim_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/support/reftest"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// adaptiveRun is one of SST/macro's runs with other routers than the minimal ones.
type adaptiveRun struct {
	Config, Family string
	Unseeded       []float64 `json:"unseeded_times"`
}

func adaptiveRuns(t *testing.T) (runs []adaptiveRun) {
	t.Helper()
	for line := range strings.Lines(reftest.Read(t, "sst-macro", "more/adaptive.jsonl.gz")) {
		var r adaptiveRun
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		runs = append(runs, r)
	}
	return runs
}

func patternSeconds(t *testing.T, in sim.Input) float64 {
	t.Helper()
	size, _ := strconv.Atoi(in.Config.Text("node.app1.bytes"))
	shift, _ := strconv.Atoi(in.Config.Text("node.app1.shift"))
	return slices.Max(run(t, in, pattern(in.Config.Text("node.app1.pattern"), len(in.NodeOf), units.Bytes(size), shift)).Finish).Seconds()
}

// SST/macro's draws cannot be repeated, so a time is held to the range of five of its runs.
func TestAdaptiveRunsOfSSTMacro(t *testing.T) {
	runs, near := adaptiveRuns(t), 0
	for i, r := range runs {
		got, low, high := patternSeconds(t, setUp(t, r.Config)), slices.Min(r.Unseeded), slices.Max(r.Unseeded)
		if got >= 0.9*low && got <= 1.1*high {
			near++
		}
		t.Logf("%2d %-40s %.3f to %.3f of the range", i, r.Family, got/high, got/low)
	}
	t.Logf("%d of %d are within 10%%", near, len(runs))
	if near*10 < len(runs)*9 {
		t.Errorf("only %d of %d are within 10%%", near, len(runs))
	}
}

// The runs' own configs describe SST/macro's MPI and NICs, which the flow model does not have. So they give only the machine and the traffic.
func TestFlowsStayNearPacketsUnderAdaptiveRouting(t *testing.T) {
	kept := regexp.MustCompile(`(?m)^(topology|switch\.router|node\.app1|switch\.link\.(bandwidth|latency)).*\n`)
	tried, near := 0, 0
	for i, r := range adaptiveRuns(t) {
		if strings.HasSuffix(r.Family, "minimal") {
			continue
		}
		text := strings.Join(kept.FindAllString(r.Config, -1), "")
		ratio := patternSeconds(t, setUp(t, text, "switch.name=flow")) / patternSeconds(t, setUp(t, text, "switch.name=pisces"))
		if tried++; math.Abs(ratio-1) <= 0.25 {
			near++
		} else {
			t.Logf("line %d, %s: flows take %.2f of the time of packets", i+1, r.Family, ratio)
		}
	}
	t.Logf("%d of %d are within 25%%", near, tried)
	if near*10 < tried*9 {
		t.Error("that is less than 90%")
	}
}

func TestRoutingsSpreadWhatCrowdsMinimalRoutes(t *testing.T) {
	const (
		dragonfly = "topology.name=dragonfly\ntopology.geometry=4x9\ntopology.h=2\ntopology.concentration=2\nnode.app1.shift=8\n"
		torus     = "topology.geometry=8x8\nnode.app1.shift=3\n"
		slowed    = "topology.geometry=6x6\ntopology.slow_links=[(0,0)-(1,0) @ 10%]\nnode.app1.shift=7\n"
	)
	for _, c := range []struct {
		machine, router string
		most            float64 // of the time under minimal routing
	}{{dragonfly, "valiant", 0.5}, {dragonfly, "ugal", 0.5}, {dragonfly, "par", 0.5}, {torus, "ugal", 0.95}, {slowed, "adaptive", 0.9}} {
		for _, model := range []string{"switch.name=pisces", "switch.name=flow"} {
			text := c.machine + "node.app1.pattern=shift\nnode.app1.bytes=400000"
			minimal, spread := patternSeconds(t, setUp(t, text, model)), patternSeconds(t, setUp(t, text, model, "switch.router.name="+c.router))
			if spread > c.most*minimal {
				t.Errorf("%s, %s: %g s against %g s, on\n%s", c.router, model, spread, minimal, c.machine)
			}
		}
	}
}

// A lone message has only its own parts to share with, so cutting it changes little, however links are shared.
func TestALoneFlowTakesAsLongInParts(t *testing.T) {
	const ring = "defaults=bare\nswitch.name=flow\ntopology.geometry=[8]\nswitch.link.bandwidth=1GB/s\n"
	for _, sharing := range []string{"max_min", "smpi"} {
		seconds := func(router string) float64 {
			message := make(script, 8)
			message[0], message[2] = [][]program.Op{{send(2, 1e6)}}, [][]program.Op{{recv(0)}}
			return slices.Max(run(t, setUp(t, ring, "switch.flow.sharing="+sharing, "switch.router.name="+router), message).Finish).Seconds()
		}
		if whole, cut := seconds("minimal"), seconds("adaptive"); math.Abs(cut/whole-1) > 0.001 {
			t.Errorf("%s: %g s in parts, and %g s whole", sharing, cut, whole)
		}
	}
}

func TestTheSeedChoosesTheDraws(t *testing.T) {
	for _, router := range []string{"valiant", "ugal", "ecmp"} {
		seconds := func(seed string) float64 {
			return patternSeconds(t, setUp(t, "node.app1.pattern=alltoall\nnode.app1.bytes=20000\ntopology.geometry=4x4", "switch.router.name="+router, "switch.router.seed="+seed))
		}
		if first := seconds("1"); first != seconds("1") || first == seconds("2") {
			t.Errorf("%s: seed 1 gives %g s and then %g s, and seed 2 %g s", router, first, seconds("1"), seconds("2"))
		}
	}
}

// With one packet to a lane and all buffers full, a routing that lacked a lane would stall.
func TestNoRoutingStallsOnTheSmallestBuffers(t *testing.T) {
	const dragonfly = "topology.name=dragonfly\ntopology.geometry=4x5\ntopology.h=2\n"
	for machine, routers := range map[string][]string{
		"topology.geometry=6x5\n":                              {"valiant", "ugal", "adaptive", "ecmp", "positive"},
		"topology.geometry=6x5\ntopology.failed_links=[0-1]\n": {"ugal", "adaptive"},
		dragonfly: {"par", "scatter", "adaptive"},
		dragonfly + "topology.failed_switches=[5]\n": {"par", "ecmp"},
	} {
		for _, router := range routers {
			text := machine + "topology.concentration=2\nnode.nic.injection.mtu=1024\nnode.app1.pattern=alltoall\nnode.app1.bytes=4096\nswitch.router.name=" + router
			credits := 1024 * setUp(t, text).Router.Lanes()
			patternSeconds(t, setUp(t, text, fmt.Sprint("switch.link.credits=", credits)))
			patternSeconds(t, setUp(t, text, fmt.Sprint("switch.link.credits=", credits), "switch.name=snappr"))
		}
	}
}
