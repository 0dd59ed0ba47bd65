package openloop_test

import (
	"testing"

	"github.com/toruscope/toruscope/engine/support/enginetest"
)

// BenchmarkPoint is one point of a curve on a dragonfly of 1,056 nodes.
func BenchmarkPoint(b *testing.B) {
	const machine = "topology { name = dragonfly \n geometry = [8,33] \n h = 4 \n concentration = 4 }\nworkload.load = 0.55"
	for _, choice := range []string{"switch.router.name=minimal", "switch.router.name=ugal", "switch.name=flow"} {
		b.Run(choice, func(b *testing.B) {
			for b.Loop() {
				enginetest.Run(b, enginetest.Text(machine, choice))
			}
		})
	}
}
