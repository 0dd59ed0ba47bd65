package algorithm

import (
	"testing"

	"github.com/toruscope/toruscope/engine/workload/collective"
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
		var slot job.Slot[*job.Miniature]
		job.Steps.Into(&slot, pool, job.With[int]{Source: job.Source{Text: text}, Value: defaultRanks})
		if browser.Settle(); slot.Err != nil {
			t.Errorf("%s: %v", name, slot.Err)
			continue
		}
		if m := slot.Value; len(m.Sends) == 0 || m.Carried != nil && len(m.Carried) != len(m.Sends) {
			t.Errorf("%s: %d messages carry %d lists of data", name, len(m.Sends), len(m.Carried))
		}
		figuretest.Check(t, "steps-"+name, newDiagram(slot.Value))
	}
}
