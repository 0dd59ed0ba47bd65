package algorithm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/app/apptest"
	"github.com/toruscope/toruscope/site/figure/figuretest"
	"github.com/toruscope/toruscope/site/job"
)

func TestEveryPatternHasALegibleDiagram(t *testing.T) {
	configs := map[string]string{"sequence": "workload.sequence = compute 1us, halo, barrier", "incast": "workload.collective = incast"}
	for _, name := range collective.Collectives() {
		for _, a := range collective.Algorithms(name) {
			if a.Library == "" {
				configs[name+"-"+a.Name] = "workload.ppn = 2\nworkload.collective = " + name + "\nworkload.algorithm = " + a.Name
			}
		}
	}
	browser := apptest.New()
	pool := job.NewPool(browser.Host(), 1, 1)
	for name, text := range configs {
		var slot job.Slot[*job.Listing]
		job.Steps.Into(&slot, pool, job.With[int]{Source: job.Source{Text: text}, Value: defaultRanks})
		if browser.Settle(); slot.Err != nil {
			t.Errorf("%s: %v", name, slot.Err)
			continue
		}
		if m := slot.Value; len(m.Sends) == 0 || m.Carried != nil && len(m.Carried) != len(m.Sends) {
			t.Errorf("%s: %d messages carry %d lists of data", name, len(m.Sends), len(m.Carried))
		}
		figuretest.Check(t, "steps-"+name, newDiagram(slot.Value, &result.Summary{Ranks: 128, Messages: 1000}))
	}
}

func TestDiagramAndVerdictAreTheRunsOwn(t *testing.T) {
	b := apptest.New()
	p := &Panel{App: app.New(b.Host())}
	p.App.Start()
	show := func(settings string) {
		p.App.SetText(strings.ReplaceAll("workload.size=4KiB switch.name=logp "+settings, " ", "\n"))
		for range 2 {
			b.Settle()
			p.Compute()
		}
	}
	for _, settings := range []string{
		"topology.geometry=4 workload.ppn=8 workload.algorithm=two_level",
		"topology.geometry=16 workload.algorithm=bucket",
		"topology.geometry=8x2 workload.algorithm=swing",
		"topology.geometry=2x2 workload.ppn=6 workload.algorithm=bucket",
		"topology.geometry=1",
	} {
		show(settings)
		if s := p.summary(); p.diagram == nil || int64(len(p.diagram.Sends)) != s.Messages || p.diagram.caveats != nil || !p.proof.Value.Verified {
			t.Errorf("%s: for %d messages, the diagram is %+v: %v", settings, s.Messages, p.diagram, p.listing.Err)
		}
	}
	if show("topology.geometry=4x4 workload.algorithm=bucket"); p.diagram.steps != 2*2*3 {
		t.Errorf("four strands, each twice round two rings of 4, are drawn in %d steps", p.diagram.steps)
	}
	show("topology.geometry=6x8 workload.algorithm=bucket")
	if verdict := p.verdict(); !strings.Contains(verdict, "on 48 ranks. Verified") || !strings.Contains(fmt.Sprint(p.diagram.caveats), "on 8 ranks") {
		t.Errorf("a reduced diagram says %q, over %q", p.diagram.caveats, verdict)
	}
	p.drawRun()
	p.Compute()
	if b.Settle(); int64(len(p.diagram.Sends)) != p.summary().Messages {
		t.Errorf("the run itself is drawn with %d messages", len(p.diagram.Sends))
	}
}
