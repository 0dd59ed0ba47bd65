package engine_test

import (
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/input"
)

// twoHosts has 4xHDR cables, which are twice as fast as a config's links by default.
const twoHosts = `Switch 2 "A"
[1] "left"[1] w=2 e=4
[2] "right"[1] w=2 e=4
Hca 1 "left"
Hca 1 "right"
`

func TestAVariationTakesTheTimeOfTheSameRunAlone(t *testing.T) {
	for override, src := range map[string]config.Source{
		"workload.size=1MiB": {Text: "topology.file = two.net", FS: input.Files{"two.net": twoHosts}},
		"workload.PPN=2":     {Text: "workload.ranks = 16\nworkload.algorithm = ring"},
	} {
		x, err := engine.NewBase(enginetest.Load(t, src)).Prepare(override)
		if err != nil {
			t.Fatal(err)
		}
		varied, err := x.Run(t.Context(), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		src.Overrides = []string{override}
		if got, want := varied.Summary, enginetest.Run(t, src).Summary; got.Seconds != want.Seconds || got.Machine != want.Machine {
			t.Errorf("%s: %g s on a %s as a variation, and %g s on a %s alone", override, got.Seconds, got.Machine, want.Seconds, want.Machine)
		}
	}
}
