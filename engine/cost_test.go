package engine_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/units"
)

func prepare(t testing.TB, text string) *engine.Experiment {
	t.Helper()
	cfg, err := config.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	x, err := engine.Prepare(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func limitMemory(t *testing.T, limit units.Bytes) {
	old := debug.SetMemoryLimit(int64(limit))
	t.Cleanup(func() { debug.SetMemoryLimit(old) })
}

func TestTheLimitOnMemoryIsTheRuntimes(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("a tab has a limit of its own")
	}
	cost := prepare(t, "topology.geometry = 16x16x8\nworkload.collective = alltoall\nworkload.algorithm = linear\nworkload.size = 8").Cost()
	if limitMemory(t, 8*units.GiB); cost.Check() != nil {
		t.Errorf("in 8 GiB: %v", cost.Check())
	}
	if limitMemory(t, 512*units.MiB); !strings.Contains(fmt.Sprint(cost.Check()), "limit of 0.50 GiB") {
		t.Errorf("in 512 MiB: %v", cost.Check())
	}
}

func TestEagerTransfersThatPileUpAreStoppedWithinTheLimit(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("a tab has a limit of its own")
	}
	x := prepare(t, "defaults = bare\nswitch.name = flow\nmpi.eager_limit = 1KiB\nworkload.collective = bcast\nworkload.algorithm = flat\nworkload.size = 8\nworkload.repeat = 5000")
	limitMemory(t, 64*units.MiB)
	if _, err := x.Run(t.Context(), engine.Options{}); !strings.Contains(fmt.Sprint(err), "under way at once than the limit") {
		t.Errorf("got %v", err)
	}
}

// All that a run allocates is at least its peak. With pools that double, it is not much more.
func TestEstimatedMemoryIsNearWhatIsAllocated(t *testing.T) {
	for name, keys := range map[string]string{
		"long routes":         "switch.name=flow topology.geometry=512 workload.algorithm=simgrid:rdb",
		"a flood":             "switch.name=logp topology.geometry=6x6x6 workload.collective=alltoall workload.algorithm=linear workload.size=8",
		"posts left open":     "switch.name=logp topology.geometry=8x8x4 workload.collective=allgather workload.algorithm=sparbit workload.size=8",
		"a tree with leaders": "switch.name=flow topology.geometry=8x8x8 workload.ppn=28 workload.algorithm=two_level",
	} {
		x := prepare(t, strings.ReplaceAll(keys, " ", "\n"))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := x.Run(t.Context(), engine.Options{}); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if r := float64(after.TotalAlloc-before.TotalAlloc) / float64(x.Cost().Memory); r < 0.4 || r > 3 {
			t.Errorf("%s: %.2f times the estimate of %v", name, r, x.Cost().Memory)
		}
	}
}

func TestARunThatCannotFitIsRefusedWithAWayOut(t *testing.T) {
	limitMemory(t, 16*units.GiB)
	for text, advice := range map[string]string{
		"topology.geometry = [64,64,32]\nworkload.algorithm = ring\nworkload.size = 1GiB\nswitch.name = logp":            "fewer",
		"topology.geometry = [16,16,16]\nworkload.algorithm = simgrid:rdb\nworkload.size = 64GiB":                        "switch.name = flow",
		"topology.geometry = [16,16]\nworkload.size = 8GiB\nswitch.mtu = 1024\nnode.nic.injection.credits = 1000MB":      "switch.name = flow",
		"topology.geometry = [32,32,16]\nworkload.collective = alltoall\nworkload.algorithm = linear\nworkload.size = 8": "posts less at a time",
		"topology.geometry = 65536\nworkload.algorithm = simgrid:rdb\nswitch.name = flow":                                "switch.name = logp",
	} {
		_, err := prepare(t, text).Run(t.Context(), engine.Options{})
		if err == nil || !strings.Contains(err.Error(), "past the limit of") || !strings.Contains(err.Error(), advice) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestCostFollowsSizeUnderPiscesAndNotUnderFlow(t *testing.T) {
	growth := func(model string) float64 {
		cost := func(size string) float64 {
			return float64(prepare(t, "topology.geometry = [8,8,8]\nswitch.name = "+model+"\nworkload.algorithm = simgrid:rdb\nworkload.size = "+size).Cost().Time)
		}
		return cost("64MiB") / cost("1MiB")
	}
	if pisces, flow := growth("pisces"), growth("flow"); pisces < 32 || flow > 1.01 {
		t.Errorf("64 times the size costs %.1f times as much under PISCES, and %.1f under flow", pisces, flow)
	}
}

func TestEndlessSegmentsAreRefusedBeforeAnyIsMade(t *testing.T) {
	cfg, err := config.Parse("workload.collective = bcast\nworkload.algorithm = simgrid:NTSL\nworkload.size = 1024GiB")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Prepare(cfg); err == nil || !strings.Contains(err.Error(), "limit of 16777216 steps") {
		t.Errorf("got %v", err)
	}
}
