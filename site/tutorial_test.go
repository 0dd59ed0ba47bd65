//go:build !js

package site_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim/network"
)

// embed scrolls to an embed of the tutorial, and returns it once it has settled.
func (p *page) embed(title string) *page {
	p.t.Helper()
	selector := fmt.Sprintf("iframe[title=%q]", title)
	p.Wait("document.querySelector(" + quote(selector) + ")")
	p.Eval("document.querySelector(" + quote(selector) + `).scrollIntoView({block: "center"})`)
	p.Wait("document.querySelector(" + quote(selector) + `).style.height`)
	frame := &page{Rod: must(p.t, p.element(selector).Frame), t: p.t}
	frame.Settle()
	return frame
}

func TestTutorialTellsItsStories(t *testing.T) {
	p := newTab(t, newProfile(t))
	p.check(p.Rod.Navigate(must(t, served) + "tutorial.html"))
	p.Axe()

	networks := p.embed("Ping-pong on a small torus")
	networks.WaitText("#view", "switch.logp.out_in_latency")
	p.Press("64 KiB")
	networks.Wait(`toruscope.result.networks.pisces?.messages === 2`)
	p.Shot("tutorial-networks")

	radix := p.embed("Timeline of a broadcast")
	radix.Picture("timeline")
	p.Press("Radix 4, as after")
	radix.Wait(`toruscope.result.radix === 4`)
	p.Shot("tutorial-radix")
	p.embed("UCC's measurements over the simulated curves").Picture("calibration")
	p.Shot("tutorial-measured")

	phases := p.embed("Three allreduce algorithms")
	phases.Picture("timeline")
	p.Shot("tutorial-phases")
	p.Press("Swing")
	phases.Wait(`toruscope.result.algorithm === "swing"`)

	p.embed("A mesh recovered from its cabling").WaitText("#view", "mesh")
	p.Shot("tutorial-mesh")
	loop := p.embed("A broken link and a credit loop")
	loop.WaitText("#view", "credit loop")
	p.Press("Minhop, alltoall")
	loop.WaitText("#run-state", "packets are deadlocked")
	p.Shot("tutorial-loop")
	p.Press("LASH, alltoall")
	loop.Wait(`toruscope.result.collective === "alltoall"`)
}

func simulate(t *testing.T, preset string, overrides ...string) (*result.Summary, error) {
	t.Helper()
	cfg, problems := config.Load(config.Source{Preset: preset, Overrides: overrides})
	if cfg == nil {
		t.Fatal(problems)
	}
	r, err := engine.Run(t.Context(), cfg, engine.Options{})
	if err != nil {
		return nil, err
	}
	return &r.Summary, nil
}

// The tutorial's prose is fixed and its figures are live, so a change to a model or a preset could make it false.
func TestTutorialTellsTheTruth(t *testing.T) {
	seconds := func(preset string, overrides ...string) float64 {
		return must(t, func() (*result.Summary, error) { return simulate(t, preset, overrides...) }).Seconds
	}
	for settings, want := range map[string][2]bool{ // whether the latencies of LogP and of PISCES matter
		"workload.size=64B": {true, false}, "workload.size=64KiB": {true, true}, "node.nic.negligible_size=0": {false, true},
	} {
		matters := func(key string) bool {
			return seconds("two-networks", settings, key+"=9us") != seconds("two-networks", settings)
		}
		if got := [2]bool{matters("switch.logp.hop_latency"), matters("switch.link.latency")}; got != want {
			t.Errorf("%s: got %v, want %v", settings, got, want)
		}
	}

	gain := func(size string) float64 {
		return 1 - seconds("ucc-radix", size, "workload.radix=4")/seconds("ucc-radix", size, "workload.radix=2")
	}
	if small, large := gain("workload.size=64KiB"), gain("workload.size=1MiB"); large <= 0 || small <= large {
		t.Errorf("radix 4 gains %v at 64 KiB and %v at 1 MiB", small, large)
	}

	winners := map[string]string{"4KiB": "swing", "256KiB": "swing", "16MiB": "ring"}
	for size, winner := range winners {
		time := func(algorithm string) float64 {
			return seconds("allreduce-phases", "workload.size="+size, "workload.algorithm="+algorithm)
		}
		if size == "256KiB" && time("smp_rsag_lr") < time("ring") {
			t.Error("at 256KiB, smp_rsag_lr is not last")
		}
		for _, other := range []string{"swing", "smp_rsag_lr", "ring"} {
			if time(other) < time(winner) {
				t.Errorf("at %s, %s beats %s", size, other, winner)
			}
		}
	}

	betweenNodes := func(size, algorithm string) float64 {
		s := must(t, func() (*result.Summary, error) {
			return simulate(t, "allreduce-phases", "workload.size="+size, "workload.algorithm="+algorithm)
		})
		return float64(s.Networks[network.Flow].Bytes)
	}
	if share := betweenNodes("256KiB", "smp_rsag_lr") / betweenNodes("256KiB", "swing"); share < 0.25 || share > 0.4 {
		t.Errorf("smp_rsag_lr sends %v of Swing's bytes, not about a third", share)
	}
	if share := betweenNodes("16MiB", "ring") / betweenNodes("16MiB", "smp_rsag_lr"); share < 0.85 || share > 1.15 {
		t.Errorf("the ring sends %v of the bytes of smp_rsag_lr, not about as many", share)
	}

	seconds("credit-loop")
	seconds("credit-loop", "workload.collective=alltoall", "switch.router.name=lash")
	if _, err := simulate(t, "credit-loop", "workload.collective=alltoall"); err == nil || !strings.Contains(err.Error(), "deadlock") {
		t.Errorf("an alltoall under minhop gives %v", err)
	}
}
