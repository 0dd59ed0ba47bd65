//go:build !js

package site_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/machine/lattice"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

func TestFabricFromDroppedCabling(t *testing.T) {
	f, _ := cabling.Generate(30, lattice.Links([]int{6, 5}, []bool{true, true})[1:], 1, 2)
	var text strings.Builder
	if err := cabling.Write(&text, f); err != nil {
		t.Fatal(err)
	}
	p := open(t, "")
	p.Drop("my cluster #2.topo", text.String())
	p.WaitText("#fabric-shape", "6x5 torus with parts missing")
	p.WaitText("#fabric-damage", "Missing link between")
	p.WaitText("#fabric-verdict", "lash is free of deadlock")
	p.WaitText("#fabric-remarks", "OpenSM's differ")
	if p.Settle(); p.Result().Ranks != 30 {
		t.Errorf("the run has %d ranks", p.Result().Ranks)
	}
	p.Changes("fabric", "the working", func() { p.Press("How it was found") })
	p.WaitText("#fabric-remarks", "the seed is")
	p.Press("Cabling")
	p.Changes("fabric", "a routing with a loop", func() {
		p.Choose("#fabric-routing", "minhop")
		p.WaitText("#fabric-verdict", "can deadlock")
	})
	p.WaitText("#fabric-loop", "lane 0")
	p.Shot("fabric-loop")
	p.Axe()
}

func TestFabricProvesTheAdaptiveRoutings(t *testing.T) {
	p := openConfig(t, "topology.geometry = 5x5\nswitch.router.name = torus_valiant\nworkload.collective = alltoall\nworkload.size = 16KiB\n")
	valiant := p.Result().Seconds
	p.Tab("fabric")
	p.WaitText("#fabric-verdict", "torus_valiant is free of deadlock, with 4 lanes")
	p.Choose("#fabric-routing", "adaptive")
	p.WaitText("#fabric-verdict", "packets wait only for the escape lanes")
	if p.Settle(); p.Result().Seconds == valiant {
		t.Error("another routing gave the same time")
	}
	p.Shot("fabric-adaptive")
}

func TestFabricFaultsByClicking(t *testing.T) {
	p := openConfig(t, "topology.geometry = 5x5\nworkload.collective = alltoall\nworkload.size = 16KiB\n")
	sound := p.Result().Seconds
	p.Seek("map", 0.3, "→")
	p.Press("Slow it to 25%")
	p.WaitText(".fault-cost", "With them")
	if p.Settle(); p.Result().Seconds <= sound {
		t.Errorf("a slow link took the time from %g to %g", sound, p.Result().Seconds)
	}
	p.Press("Fail this link")
	p.Tab("fabric")
	p.WaitText("#fabric-damage", "Failed link between")
	if config := p.Config(); strings.Contains(config, "slow_links") {
		t.Errorf("the failed link is still slowed:\n%s", config)
	}
	p.Seek("fabric", 0.45, "Holds") // the middle switch
	p.Press("Fail this switch")
	p.WaitText(".fault-cost", "on 24 ranks in place of 25")
	p.WaitText("#fabric-damage", "Failed switch")
	p.Shot("fabric-faults")
	p.Axe()
	p.Press("Repair this switch")
	p.Press("Repair everything")
	if p.Settle(); p.Result().Seconds != sound {
		t.Errorf("repaired, the time is %g and not %g", p.Result().Seconds, sound)
	}
}

func TestFabricFromPastedTextAndTables(t *testing.T) {
	read := func(name string) string { return reftest.Read(t, "opensm", "fabrics", name) }
	p := open(t, "")
	p.Tab("fabric")
	p.WaitText("#fabric-shape", "4x4x4 torus")
	p.Click("#fabric-paste summary")
	p.Fill("#fabric-paste textarea", "Switch 2 \"A\"\n[1] \"a\"[1]\n[2] \"b\"[1]\nHca 1 \"a\"\nHca 1 \"b\"\n")
	p.Press("Use this text")
	p.WaitText("#fabric-shape", "1 switch, 2 hosts")
	p.Drop("torus.topo", read("torus-5x5.topo.gz"))
	p.Drop("opensm-lfts.dump", read("tables/torus-5x5.lash-mesh.opensm-lfts.dump.gz"))
	p.WaitText("#fabric-verdict", "only if all traffic shares one lane")
	p.Drop("sl.csv", read("tables/torus-5x5.lash-mesh.path-sl.csv.gz"))
	p.WaitText("#fabric-verdict", "free of deadlock, with 3 lanes")
	p.Drop("real.topo", reftest.Read(t, "opensm", "real", "sx6036-fdr10.topo.gz"))
	p.WaitText("#fabric-findings", "3 of the 4 cables")
	p.Shot("fabric-real")
}

func TestFabricStory(t *testing.T) {
	p := open(t, "#preset=shuffled-mesh")
	p.WaitText("#fabric-remarks", "14 edge switches")
	p.Picture("fabric")
	p.Shot("fabric-working")
	p = open(t, "#preset=credit-loop")
	p.WaitText("#fabric-verdict", "credit loop of 4 links")
	p.Shot("fabric-story")
}
